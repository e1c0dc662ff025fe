//! Orders instructions so that results can be written over the inputs that they replace.

use super::Compiler;
use crate::graph::{Node, NodeId};

impl Compiler {
    /// The operations that are needed, in the nodes' order, but with a result that replaces an input put off until that
    /// has been read for the last time, and its users with it. Where that cannot be, the result will cost a copy.
    pub(super) fn schedule(&self) -> Vec<NodeId> {
        let mut reads_to_come: Vec<_> = self.nodes.iter().map(|entry| entry.uses).collect();
        let mut is_done: Vec<_> =
            self.nodes.iter().map(|entry| !matches!(entry.node, Node::Op(..))).collect();
        let mut waiting: Vec<_> = (0..self.nodes.len() as NodeId)
            .filter(|&id| !is_done[id as usize] && self.read(id).uses > 0)
            .collect();
        let mut order = Vec::with_capacity(waiting.len());
        // The rounds are few, so that no graph takes long. After one that gets nowhere, a result is given up on.
        const ROUNDS: usize = 8;
        let mut gives_up = false;
        for round in 1..=ROUNDS {
            let before = waiting.len();
            waiting.retain(|&id| {
                let (entry, operands) = (self.read(id), self.read(id).node.operands());
                let own_reads = |input| operands.iter().filter(|&&operand| operand == input).count() as u32;
                let is_early =
                    entry.replaces.is_some_and(|input| reads_to_come[input as usize] > own_reads(input));
                if operands.iter().any(|&operand| !is_done[operand as usize])
                    || (is_early && round < ROUNDS && !std::mem::take(&mut gives_up))
                {
                    return true;
                }
                operands.iter().for_each(|&operand| reads_to_come[operand as usize] -= 1);
                is_done[id as usize] = true;
                order.push(id);
                false
            });
            gives_up = waiting.len() == before;
        }
        order
    }
}
