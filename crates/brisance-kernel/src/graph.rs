//! The expression graph, which folds and shares nodes as they are made.

use std::cell::{Ref, RefCell};
use std::collections::HashMap;

use foldhash::fast::RandomState;

use crate::Num;
use crate::op::{Op, evaluate};

pub type NodeId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(u32),
    Input(u32),
    /// Unused operands repeat the first.
    Op(Op, [NodeId; 3]),
}

impl Node {
    #[inline]
    pub fn operands(&self) -> &[NodeId] {
        if let Self::Op(op, operands) = self { &operands[..op.arity()] } else { &[] }
    }
}

/// Formulas under construction.
///
/// Nothing is reassociated. The simplifications keep every finite result, apart from the sign of a
/// zero; a constant 0 times anything is 0.
#[derive(Debug, Default)]
pub struct Graph {
    nodes: RefCell<Vec<Node>>,
    known: RefCell<HashMap<Node, NodeId, RandomState>>,
    tables: RefCell<Vec<Box<[f32]>>>,
    known_tables: RefCell<HashMap<Vec<u32>, u32, RandomState>>,
    /// For each node, its place in the extract being made. All are [`UNSEEN`] between two.
    places: RefCell<Vec<NodeId>>,
}

const UNSEEN: NodeId = NodeId::MAX;

/// The nodes that some roots reach, each after its operands, and numbered by their places here.
pub struct Extract {
    pub nodes: Vec<Node>,
    /// Their numbers in the graph.
    ids: Vec<NodeId>,
    pub roots: Vec<NodeId>,
}

/// Constants that [`Num::lookup`] indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table(pub(crate) u32);

const ONE: u32 = 1f32.to_bits();
const SIGN: u32 = 1 << 31;

impl Graph {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many nodes have been made.
    pub fn size(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// A value that comes from outside, under a number of the caller's choosing.
    pub fn input(&self, id: u32) -> Num<'_> {
        self.intern(Node::Input(id))
    }

    /// A constant float.
    pub fn number(&self, value: f32) -> Num<'_> {
        self.bits(value.to_bits())
    }

    /// A constant integer.
    pub fn bits(&self, bits: u32) -> Num<'_> {
        self.intern(Node::Constant(bits))
    }

    /// A constant mask.
    pub fn truth(&self, holds: bool) -> Num<'_> {
        self.bits(if holds { u32::MAX } else { 0 })
    }

    /// Stores constants to look up. An empty table holds one 0.
    pub fn table(&self, values: &[f32]) -> Table {
        let (mut tables, mut known) = (self.tables.borrow_mut(), self.known_tables.borrow_mut());
        Table(*known.entry(bytemuck::cast_slice(values).to_vec()).or_insert_with(|| {
            tables.push(if values.is_empty() { [0.0].into() } else { values.into() });
            tables.len() as u32 - 1
        }))
    }

    /// The inputs that `roots` depend on.
    pub fn inputs_of(&self, roots: &[Num]) -> Vec<u32> {
        let input = |node| if let Node::Input(input) = node { Some(input) } else { None };
        self.extract(roots).nodes.into_iter().filter_map(input).collect()
    }

    /// Rebuilds `roots` with some inputs replaced, and simplifies what that allows.
    pub fn substitute<'g>(&'g self, roots: &mut [Num<'g>], replacement: impl Fn(u32) -> Option<Num<'g>>) {
        self.replace(
            roots,
            |part| if let Node::Input(id) = self.node(part.id) { replacement(id) } else { None },
        );
    }

    /// Like [`Graph::substitute`], for any of their parts.
    pub fn replace<'g>(&'g self, roots: &mut [Num<'g>], replacement: impl Fn(Num<'g>) -> Option<Num<'g>>) {
        let Extract { nodes, mut ids, roots: places } = self.extract(roots);
        for (place, node) in nodes.into_iter().enumerate() {
            let new = match (replacement(Num { graph: self, id: ids[place] }), node) {
                (Some(new), _) => new,
                (None, Node::Op(op, operands)) => match operands.map(|operand| ids[operand as usize]) {
                    operands if self.node(ids[place]) == Node::Op(op, operands) => continue,
                    operands => self.apply(op, operands),
                },
                (None, _) => continue,
            };
            ids[place] = new.id;
        }
        roots.iter_mut().zip(places).for_each(|(root, place)| root.id = ids[place as usize]);
    }

    pub(crate) fn node(&self, id: NodeId) -> Node {
        self.nodes.borrow()[id as usize]
    }

    pub(crate) fn tables(&self) -> Ref<'_, Vec<Box<[f32]>>> {
        self.tables.borrow()
    }

    /// Depth first, which keeps few values live.
    pub(crate) fn extract(&self, roots: &[Num]) -> Extract {
        const USUAL_SIZE: usize = 128;
        let (all, mut places) = (self.nodes.borrow(), self.places.borrow_mut());
        places.resize(all.len(), UNSEEN);
        let (mut nodes, mut ids) = (Vec::with_capacity(USUAL_SIZE), Vec::with_capacity(USUAL_SIZE));
        let mut stack = Vec::with_capacity(roots.len() + USUAL_SIZE);
        stack.extend(roots.iter().rev().map(|root| root.id));
        while let Some(&id) = stack.last() {
            let mut node = all[id as usize];
            if let Some(&operand) =
                node.operands().iter().find(|&&operand| places[operand as usize] == UNSEEN)
            {
                stack.push(operand);
                continue;
            }
            stack.pop();
            if places[id as usize] == UNSEEN {
                if let Node::Op(_, operands) = &mut node {
                    *operands = operands.map(|operand| places[operand as usize]);
                }
                places[id as usize] = nodes.len() as NodeId;
                nodes.push(node);
                ids.push(id);
            }
        }
        let roots = roots.iter().map(|root| places[root.id as usize]).collect();
        ids.iter().for_each(|&id| places[id as usize] = UNSEEN);
        Extract { nodes, ids, roots }
    }

    pub(crate) fn constant(&self, id: NodeId) -> Option<u32> {
        if let Node::Constant(bits) = self.node(id) { Some(bits) } else { None }
    }

    pub(crate) fn apply(&self, op: Op, mut operands: [NodeId; 3]) -> Num<'_> {
        use Op::*;
        if let [Some(a), Some(b), Some(c)] = operands.map(|id| self.constant(id)) {
            return self.bits(evaluate(op, [a, b, c], &self.tables.borrow()));
        }
        let rank = |id| (self.constant(id).is_some(), id);
        if matches!(op, Add | Mul | Equal | And | Or | Xor | IntAdd) && rank(operands[0]) > rank(operands[1])
        {
            operands = [operands[1], operands[0], operands[1]];
        }
        self.simplify(op, operands).unwrap_or_else(|| self.intern(Node::Op(op, operands)))
    }

    fn simplify(&self, op: Op, operands: [NodeId; 3]) -> Option<Num<'_>> {
        use Op::*;
        let [a, b, c] = operands.map(|id| Num { graph: self, id });
        let [known_a, known_b, known_c] = operands.map(|id| self.constant(id));
        Some(match (op, known_a, known_b) {
            (Add | Sub, _, Some(0 | SIGN)) | (Mul | Div, _, Some(ONE)) => a,
            (Mul | Div, _, Some(0 | SIGN)) | (Div, Some(0 | SIGN), _) => self.number(0.0),
            (Or | Xor | IntAdd, _, Some(0)) | (And, _, Some(u32::MAX)) => a,
            (And, _, Some(0)) | (Or, _, Some(u32::MAX)) | (Select, Some(u32::MAX), _) => b,
            (Select, Some(0), _) => c,
            (Select, ..) if b == c => b,
            (Select, _, Some(u32::MAX)) if known_c == Some(0) => a,
            (Select, ..)
                if let Node::Op(Xor, [opposite, by, _]) = self.node(a.id)
                    && self.constant(by) == Some(u32::MAX) =>
            {
                self.apply(Select, [opposite, c.id, b.id])
            }
            (Lookup(table), ..) => {
                let table = &self.tables.borrow()[table as usize];
                self.number(*table.first().filter(|&first| table.iter().all(|entry| entry == first))?)
            }
            (Min | Max | And | Or, ..) if a == b => a,
            (Mul, _, Some(factor)) => match self.node(a.id) {
                Node::Op(Xor, [negated, by, _]) if self.constant(by) == Some(SIGN) => {
                    Num { graph: self, id: negated } * self.bits(factor ^ SIGN)
                }
                _ => return None,
            },
            (Xor, _, Some(_)) => match self.node(a.id) {
                Node::Op(Xor, [twice_flipped, by, _]) if by == b.id => Num { graph: self, id: twice_flipped },
                _ => return None,
            },
            _ => return None,
        })
    }

    fn intern(&self, node: Node) -> Num<'_> {
        let id = *self.known.borrow_mut().entry(node).or_insert_with(|| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node);
            nodes.len() as NodeId - 1
        });
        Num { graph: self, id }
    }
}
