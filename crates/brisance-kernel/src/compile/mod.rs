//! From a graph to instructions: pruning, fusing, hoisting, scheduling and register allocation.

mod fuse;
mod schedule;

use std::collections::{HashMap, HashSet};

use foldhash::fast::RandomState;

use crate::code::{Address, Bank, Instruction};
use crate::graph::{Extract, Node, NodeId};
use crate::op::Op;
use crate::{Graph, Kernel, Num, Place};

impl Kernel {
    /// Compiles `outputs`, asking `input` where each input that they need is.
    ///
    /// Every output is computed from the inputs as they were before the run.
    ///
    /// # Panics
    /// If an output is a uniform.
    pub fn compile(graph: &Graph, outputs: &[(Place, Num)], mut input: impl FnMut(u32) -> Place) -> Self {
        let roots: Vec<_> = outputs.iter().map(|&(_, root)| root).collect();
        let Extract { nodes, roots, .. } = graph.extract(&roots);
        let mut compiler = Compiler { nodes: Vec::with_capacity(nodes.len()), ..Compiler::default() };
        nodes.into_iter().for_each(|node| compiler.read_node(node, &mut input));
        compiler.count_uses(&roots);
        compiler.fuse();
        compiler.count_uses(&roots);
        let outputs =
            outputs.iter().zip(roots).map(|(&(place, _), root)| (compiler.address(place), root)).collect();
        compiler.emit(outputs, graph)
    }
}

struct Entry {
    node: Node,
    uniform: bool,
    /// Reads that have not been emitted yet.
    uses: u32,
    address: Option<Address>,
    /// Whether its register is free after its last use.
    temporary: bool,
    /// The place of an output that it is, and the input that is there when a run starts.
    wanted_at: Option<Address>,
    replaces: Option<NodeId>,
}

#[derive(Default)]
struct Compiler {
    kernel: Kernel,
    prologue: Vec<Instruction>,
    setup: Vec<Instruction>,
    body: Vec<Instruction>,
    /// Each after its operands.
    nodes: Vec<Entry>,
    /// The input that each place holds when a run starts.
    inputs: HashMap<Address, NodeId, RandomState>,
    free: Vec<Address>,
}

fn copy(from: Address, to: Address) -> Instruction {
    Instruction { op: Op::Copy, result: to, operands: [from; 3] }
}

impl Compiler {
    fn entry(&mut self, id: NodeId) -> &mut Entry {
        &mut self.nodes[id as usize]
    }

    fn read(&self, id: NodeId) -> &Entry {
        &self.nodes[id as usize]
    }

    fn address(&mut self, place: Place) -> Address {
        let (bank, count, index) = match place {
            Place::Column(index) => (Bank::Columns, &mut self.kernel.columns, index),
            Place::Register(index) => (Bank::Registers, &mut self.kernel.registers, index),
            Place::Uniform(_) => panic!("a uniform cannot be an output"),
        };
        let address = Address::new(bank, index);
        *count = (*count).max(index + 1);
        address
    }

    fn new_uniform(&mut self) -> Address {
        self.kernel.uniforms += 1;
        Address::new(Bank::Uniforms, self.kernel.uniforms - 1)
    }

    fn read_node(&mut self, node: Node, input: &mut impl FnMut(u32) -> Place) {
        let address = match node {
            Node::Input(input_id) => Some(match input(input_id) {
                Place::Uniform(index) => {
                    self.kernel.uniform_inputs.push(index);
                    self.new_uniform()
                }
                place => self.address(place),
            }),
            Node::Constant(bits) => {
                self.kernel.constants.push(bits);
                Some(Address::new(Bank::Constants, self.kernel.constants.len() - 1))
            }
            Node::Op(..) => None,
        };
        let uniform = address.is_none_or(|address| !address.varies())
            && node.operands().iter().all(|&operand| self.read(operand).uniform);
        if let Some(address) = address.filter(|address| address.varies()) {
            self.inputs.insert(address, self.nodes.len() as NodeId);
        }
        self.nodes.push(Entry {
            node,
            uniform,
            uses: 0,
            address,
            temporary: false,
            wanted_at: None,
            replaces: None,
        });
    }

    /// What has been absorbed by all of its users is left with none.
    fn count_uses(&mut self, roots: &[NodeId]) {
        self.nodes.iter_mut().for_each(|entry| entry.uses = 0);
        roots.iter().for_each(|&root| self.entry(root).uses += 1);
        for at in (0..self.nodes.len()).rev() {
            if let Entry { node, uses: 1.., .. } = self.nodes[at] {
                node.operands().iter().for_each(|&operand| self.entry(operand).uses += 1);
            }
        }
    }

    fn emit(mut self, mut outputs: Vec<(Address, NodeId)>, graph: &Graph) -> Kernel {
        outputs.retain(|&(address, id)| self.read(id).address != Some(address));
        self.body.reserve(self.nodes.len());
        let saved = self.move_inputs(&mut outputs);
        for &(address, id) in &outputs {
            let replaces = self.inputs.get(&address).copied();
            (self.entry(id).wanted_at, self.entry(id).replaces) = (Some(address), replaces);
        }
        let mut tables = HashMap::new();
        for id in self.schedule() {
            let Entry { node: node @ Node::Op(mut op, mut operands), uniform, wanted_at, replaces, .. } =
                *self.read(id)
            else {
                continue;
            };
            if let Op::Lookup(table) | Op::Lines(table) = &mut op {
                *table = *tables.entry(*table).or_insert_with(|| {
                    self.kernel.tables.push(graph.tables()[*table as usize].clone());
                    self.kernel.tables.len() as u32 - 1
                });
            }
            node.operands().iter().for_each(|&operand| self.release(operand));
            let first = operands[0];
            operands[op.arity()..].fill(first);
            let operands = operands.map(|operand| self.read(operand).address.expect("emitted earlier"));
            let direct = wanted_at.filter(|_| replaces.is_none_or(|input| self.read(input).uses == 0));
            let result =
                if uniform { self.new_uniform() } else { direct.unwrap_or_else(|| self.temporary()) };
            let entry = self.entry(id);
            (entry.address, entry.temporary) = (Some(result), !uniform && direct.is_none());
            let code = if uniform { &mut self.prologue } else { &mut self.body };
            code.push(Instruction { op, result, operands });
        }
        for (to, id) in outputs {
            let from = self.read(id).address.expect("every output was emitted");
            if !from.varies() && to.bank() == Bank::Registers && !self.inputs.contains_key(&to) {
                self.setup.push(copy(from, to));
            } else if from != to {
                self.body.push(copy(from, to));
            }
        }
        self.body.extend(saved);
        self.finish()
    }

    /// Copies the outputs that are merely other inputs, before anything can overwrite those, and takes them off
    /// the list. If their own places are still to be read, they wait in registers: the copies from there are returned.
    fn move_inputs(&mut self, outputs: &mut Vec<(Address, NodeId)>) -> Vec<Instruction> {
        let (changed, mut saved) =
            (outputs.iter().map(|output| output.0).collect::<HashSet<_, RandomState>>(), Vec::new());
        outputs.retain(|&(to, id)| {
            let Some(from) = self.read(id).address.filter(|from| changed.contains(from)) else {
                return true;
            };
            let stop = if self.inputs.contains_key(&to) { self.temporary() } else { to };
            self.body.push(copy(from, stop));
            saved.extend((stop != to).then(|| copy(stop, to)));
            self.release(id);
            false
        });
        saved
    }

    fn finish(self) -> Kernel {
        let Self { mut kernel, prologue, setup, body, .. } = self;
        let mut seen = vec![false; kernel.columns];
        for &Instruction { result, operands: [a, b, c], .. } in &body {
            for address in [a, b, c, result] {
                if address.bank() == Bank::Columns && !std::mem::replace(&mut seen[address.index()], true) {
                    kernel.touched.push(address.index() as u32);
                }
            }
        }
        kernel.writes_columns = body.iter().any(|step| step.result.bank() == Bank::Columns);
        (kernel.setup_start, kernel.body_start) = (prologue.len(), prologue.len() + setup.len());
        kernel.code = [prologue, setup, body].concat().into();
        kernel
    }

    fn release(&mut self, id: NodeId) {
        let entry = self.entry(id);
        entry.uses -= 1;
        let freed = entry.address.filter(|_| entry.uses == 0 && entry.temporary);
        self.free.extend(freed);
    }

    fn temporary(&mut self) -> Address {
        self.free.pop().unwrap_or_else(|| self.address(Place::Register(self.kernel.registers)))
    }
}
