//! Joins operations into ones that round exactly alike, each of which saves a pass over the block.

use super::{Compiler, Entry};
use crate::graph::{Node, NodeId};
use crate::op::Op::{self, *};

type Operation = (Op, [NodeId; 3]);

impl Compiler {
    pub(super) fn fuse(&mut self) {
        // Products are joined last, since one is better absorbed by a sum.
        self.rewrite(Self::fused);
        self.rewrite(Self::fused_products);
    }

    fn rewrite(&mut self, rule: impl Fn(&Self, Operation) -> Option<Operation>) {
        for at in 0..self.nodes.len() {
            if let Node::Op(op, operands) = self.nodes[at].node
                && let Some((op, operands)) = rule(self, (op, operands))
            {
                self.nodes[at].node = Node::Op(op, operands);
            }
        }
    }

    fn constant(&self, id: NodeId) -> Option<u32> {
        if let Node::Constant(bits) = self.read(id).node { Some(bits) } else { None }
    }

    fn fused(&self, (op, [a, b, _]): Operation) -> Option<Operation> {
        let inner = |id| self.absorbable(id);
        let is = |id, value: f32| self.constant(id) == Some(value.to_bits());
        // Taking the opposite costs nothing, so it is absorbed however many read it.
        let opposite = |id| match self.read(id).node {
            Node::Op(Xor, [mask, by, _]) if self.constant(by) == Some(u32::MAX) => Some(mask),
            _ => None,
        };
        Some(match (op, inner(a), inner(b)) {
            (Add, Some((SubMul, [to, from, t])), _) if from == b => (Mix, [from, to, t]),
            (Add, _, Some((SubMul, [to, from, t]))) if from == a => (Mix, [from, to, t]),
            (Add, Some((Mul, [x, y, _])), _) => (MulAdd, [x, y, b]),
            (Add, _, Some((Mul, [x, y, _]))) => (MulAdd, [x, y, a]),
            (Sub, _, Some((Mul, [x, y, _]))) => (MulSubFrom, [x, y, a]),
            (Mul, Some((Sub, [x, y, _])), _) => (SubMul, [x, y, b]),
            (Mul, _, Some((Sub, [x, y, _]))) => (SubMul, [x, y, a]),
            (Sin, Some((MulAdd, operands)), _) => (Wave, operands),
            (Hash, Some((IntAdd, [x, y, _])), _) => (HashSum, [x, y, b]),
            (Xor, Some((LessEqual, operands)), _) if self.constant(b) == Some(u32::MAX) => {
                (NotAtMost, operands)
            }
            (And, ..) if let Some(mask) = opposite(b) => (AndNot, [a, mask, a]),
            (And, ..) if let Some(mask) = opposite(a) => (AndNot, [b, mask, b]),
            (Or, Some((And, [x, y, _])), _) => (AndOr, [x, y, b]),
            (Or, _, Some((And, [x, y, _]))) => (AndOr, [x, y, a]),
            (Min, Some((Max, [x, low, _])), _) => match inner(x) {
                Some((SubMul, operands)) if is(low, 0.0) && is(b, 1.0) => (Ramp, operands),
                Some((Add, [x, y, _]))
                    if self.constant(b).is_some_and(|high| is(low, -f32::from_bits(high))) =>
                {
                    (AddClamp, [x, y, b])
                }
                _ => (Clamp, [x, low, b]),
            },
            _ => return None,
        })
    }

    fn fused_products(&self, (op, [a, b, _]): Operation) -> Option<Operation> {
        [(a, b), (b, a)].into_iter().find_map(|(inner, outer)| match (op, self.absorbable(inner)?) {
            (Mul, (Mul, [x, y, _])) => Some((MulMul, [x, y, outer])),
            _ => None,
        })
    }

    /// An operation on varying values that only one other reads.
    fn absorbable(&self, id: NodeId) -> Option<Operation> {
        match *self.read(id) {
            Entry { node: Node::Op(op, operands), uses: 1, uniform: false, .. } => Some((op, operands)),
            _ => None,
        }
    }
}
