//! From a graph to instructions: pruning, fusing, hoisting and register allocation.

use std::collections::{HashMap, HashSet};

use crate::graph::{Node, NodeId};
use crate::lanes::{BLOCK, CHUNK, Splat};
use crate::op::Op;
use crate::{Graph, Num};

/// Where an input is read or an output is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// One of the columns given to a run.
    Column(usize),
    /// One of the machine's registers. An input's register keeps its value.
    Register(usize),
    /// An input that is the same in every lane, given to [`Machine::prepare`](crate::Machine::prepare).
    Uniform(usize),
}

/// The memory that an address lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Columns,
    Registers,
    Uniforms,
    Constants,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub bank: Bank,
    /// In lanes from the bank's start.
    pub offset: u32,
    /// Lanes from one chunk to the next: 0 where all share one.
    pub stride: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub result: Address,
    pub operands: [Address; 3],
}

/// Compiled formulas.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    /// Runs once, on uniforms and constants alone.
    pub(crate) prologue: Vec<Instruction>,
    pub(crate) body: Vec<Instruction>,
    pub(crate) constants: Vec<Splat>,
    pub(crate) tables: Vec<Box<[f32]>>,
    /// The caller's number for each of the first uniforms.
    pub(crate) uniform_inputs: Vec<usize>,
    /// Every address lies below its bank's count.
    pub(crate) columns: usize,
    pub(crate) registers: usize,
    pub(crate) uniforms: usize,
    pub(crate) writes_columns: bool,
}

impl Kernel {
    /// Compiles `outputs`, asking `input` where each input that they need is.
    ///
    /// Every output is computed from the inputs as they were before the run.
    ///
    /// # Panics
    /// If an output is a uniform.
    pub fn compile(graph: &Graph, outputs: &[(Place, Num)], mut input: impl FnMut(u32) -> Place) -> Self {
        let roots: Vec<_> = outputs.iter().map(|&(_, root)| root).collect();
        let mut compiler = Compiler::default();
        let nodes = graph.operands_first(&roots, |id| graph.node(id));
        for &id in &nodes {
            compiler.read_node(id, graph.node(id), &mut input);
        }
        roots.iter().for_each(|root| compiler.entry(root.id).uses += 1);
        nodes.iter().for_each(|&id| compiler.fuse(id, graph));
        nodes.iter().for_each(|&id| compiler.fuse_products(id));
        let outputs: Vec<_> =
            outputs.iter().map(|&(place, root)| (compiler.address(place), root.id)).collect();
        let order = graph.operands_first(&roots, |id| compiler.nodes[&id].node);
        compiler.emit(&order, &outputs, graph)
    }

    /// How many instructions a run takes.
    pub fn instruction_count(&self) -> usize {
        self.body.len()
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
}

#[derive(Default)]
struct Compiler {
    kernel: Kernel,
    nodes: HashMap<NodeId, Entry>,
    /// The input that each place holds when a run starts.
    inputs: HashMap<Address, NodeId>,
    free: Vec<Address>,
}

impl Address {
    fn new(bank: Bank, index: usize) -> Self {
        let varies = matches!(bank, Bank::Columns | Bank::Registers);
        let offset =
            index.checked_mul(if varies { BLOCK } else { CHUNK }).and_then(|at| u32::try_from(at).ok());
        Self {
            bank,
            offset: offset.expect("a bank holds under 2^32 lanes"),
            stride: if varies { CHUNK as u8 } else { 0 },
        }
    }
}

impl Compiler {
    fn entry(&mut self, id: NodeId) -> &mut Entry {
        self.nodes.get_mut(&id).expect("operands are read before their users")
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

    fn read_node(&mut self, id: NodeId, node: Node, input: &mut impl FnMut(u32) -> Place) {
        let address = match node {
            Node::Input(input_id) => Some(match input(input_id) {
                Place::Uniform(index) => {
                    self.kernel.uniform_inputs.push(index);
                    self.new_uniform()
                }
                place => self.address(place),
            }),
            Node::Constant(bits) => {
                self.kernel.constants.push(Splat([bits; CHUNK]));
                Some(Address::new(Bank::Constants, self.kernel.constants.len() - 1))
            }
            Node::Op(..) => None,
        };
        let mut uniform = address.is_none_or(|address| address.stride == 0);
        if let Node::Op(op, operands) = node {
            for &operand in &operands[..op.arity()] {
                let operand = self.entry(operand);
                operand.uses += 1;
                uniform &= operand.uniform;
            }
        }
        self.inputs.extend(address.map(|address| (address, id)));
        self.nodes.insert(id, Entry { node, uniform, uses: 0, address, temporary: false });
    }

    /// Absorbs an operand that nothing else reads, to save a pass over the block.
    fn fuse(&mut self, id: NodeId, graph: &Graph) {
        use Op::*;
        let Node::Op(op, [a, b, _]) = self.nodes[&id].node else { return };
        let inner = |id| self.absorbable(id);
        let is = |id, value: f32| graph.constant(id) == Some(value.to_bits());
        let fused = match (op, inner(a), inner(b)) {
            (Add, Some((Mul, [x, y, _])), _) => Node::Op(MulAdd, [x, y, b]),
            (Add, _, Some((Mul, [x, y, _]))) => Node::Op(MulAdd, [x, y, a]),
            (Sub, _, Some((Mul, [x, y, _]))) => Node::Op(MulSubFrom, [x, y, a]),
            (Mul, Some((Sub, [x, y, _])), _) => Node::Op(SubMul, [x, y, b]),
            (Mul, _, Some((Sub, [x, y, _]))) => Node::Op(SubMul, [x, y, a]),
            (Sin, Some((MulAdd, operands)), _) => Node::Op(Wave, operands),
            (Xor, Some((LessEqual, operands)), _) if graph.constant(b) == Some(u32::MAX) => {
                Node::Op(NotAtMost, operands)
            }
            (Min, Some((Max, [x, low, _])), _) => match inner(x) {
                Some((SubMul, operands)) if is(low, 0.0) && is(b, 1.0) => Node::Op(Ramp, operands),
                Some((Add, [x, y, _]))
                    if graph.constant(b).is_some_and(|high| is(low, -f32::from_bits(high))) =>
                {
                    Node::Op(AddClamp, [x, y, b])
                }
                _ => Node::Op(Clamp, [x, low, b]),
            },
            _ => return,
        };
        self.entry(id).node = fused;
    }

    /// Joins two products. This comes last, since a product is better absorbed by a sum.
    fn fuse_products(&mut self, id: NodeId) {
        let Node::Op(Op::Mul, [a, b, _]) = self.nodes[&id].node else { return };
        if let Some(operands) =
            [(a, b), (b, a)].into_iter().find_map(|(inner, outer)| match self.absorbable(inner)? {
                (Op::Mul, [x, y, _]) => Some([x, y, outer]),
                _ => None,
            })
        {
            self.entry(id).node = Node::Op(Op::MulMul, operands);
        }
    }

    /// An operation on varying values that only one other reads.
    fn absorbable(&self, id: NodeId) -> Option<(Op, [NodeId; 3])> {
        match self.nodes[&id] {
            Entry { node: Node::Op(op, operands), uses: 1, uniform: false, .. } => Some((op, operands)),
            _ => None,
        }
    }

    fn emit(mut self, order: &[NodeId], outputs: &[(Address, NodeId)], graph: &Graph) -> Kernel {
        let wanted_at: HashMap<_, _> = outputs.iter().map(|&(address, id)| (id, address)).collect();
        let changes = |&&(address, id): &&(Address, NodeId)| self.nodes[&id].address != Some(address);
        let changed: HashSet<_> = outputs.iter().filter(changes).map(|&(address, _)| address).collect();
        let mut tables = HashMap::new();
        // An output that is merely another input is saved first, since that input may be overwritten.
        for &(address, id) in outputs {
            let from = self.nodes[&id].address.filter(|&from| from != address && from.stride != 0);
            if let Some(from) = from.filter(|from| changed.contains(from)) {
                let saved = self.temporary();
                self.copy(from, saved);
                self.entry(id).address = Some(saved);
            }
        }
        for &id in order {
            let Entry { node: Node::Op(mut op, mut operands), uniform, .. } = self.nodes[&id] else {
                continue;
            };
            if let Op::Lookup(table) | Op::Lines(table) = &mut op {
                *table = *tables.entry(*table).or_insert_with(|| {
                    self.kernel.tables.push(graph.tables()[*table as usize].clone());
                    self.kernel.tables.len() as u32 - 1
                });
            }
            operands[..op.arity()].iter().for_each(|&operand| self.release(operand));
            let first = operands[0];
            operands[op.arity()..].fill(first);
            let operands = operands.map(|operand| self.nodes[&operand].address.expect("emitted earlier"));
            let unread =
                |place: &Address| self.inputs.get(place).is_none_or(|input| self.nodes[input].uses == 0);
            let direct = wanted_at.get(&id).copied().filter(unread);
            let result =
                if uniform { self.new_uniform() } else { direct.unwrap_or_else(|| self.temporary()) };
            let entry = self.entry(id);
            (entry.address, entry.temporary) = (Some(result), !uniform && direct.is_none());
            let code = if uniform { &mut self.kernel.prologue } else { &mut self.kernel.body };
            code.push(Instruction { op, result, operands });
        }
        for &(address, id) in outputs {
            self.copy(self.nodes[&id].address.expect("every output was emitted"), address);
        }
        self.kernel.writes_columns = self.kernel.body.iter().any(|step| step.result.bank == Bank::Columns);
        self.kernel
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

    fn copy(&mut self, from: Address, to: Address) {
        if from != to {
            self.kernel.body.push(Instruction { op: Op::Copy, result: to, operands: [from; 3] });
        }
    }
}
