//! Undo and redo, on bytes, so that they too restore a file exactly.

/// The bytes that stood at a place, and how many stand there now.
#[derive(Debug)]
struct Step {
    at: usize,
    former: Vec<u8>,
    length: usize,
}

impl Step {
    /// Puts the former bytes back, and becomes the step that would reverse this.
    fn revert(self, bytes: &mut Vec<u8>) -> Self {
        let length = self.former.len();
        let former = bytes.splice(self.at..self.at + self.length, self.former).collect();
        Self { at: self.at, former, length }
    }
}

/// How many items two slices share at their start, and how many more at their end.
pub(crate) fn shared_ends<T: PartialEq>(a: &[T], b: &[T]) -> (usize, usize) {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start, end)
}

#[derive(Debug, Default)]
pub(super) struct History {
    /// The file before the edits that will make up the next step.
    open: Option<Vec<u8>>,
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl History {
    pub fn before_edit(&mut self, bytes: &[u8]) {
        self.open.get_or_insert_with(|| bytes.to_vec());
    }

    pub fn end_step(&mut self, bytes: &[u8]) {
        if let Some(before) = self.open.take().filter(|before| before != bytes) {
            let (at, end) = shared_ends(&before, bytes);
            let former = before[at..before.len() - end].to_vec();
            self.done.push(Step { at, former, length: bytes.len() - end - at });
            self.undone.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        self.open.is_some() || !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        self.open.is_none() && !self.undone.is_empty()
    }

    pub fn undo(&mut self, bytes: &mut Vec<u8>) {
        self.end_step(bytes);
        self.undone.extend(self.done.pop().map(|step| step.revert(bytes)));
    }

    pub fn redo(&mut self, bytes: &mut Vec<u8>) {
        self.end_step(bytes);
        self.done.extend(self.undone.pop().map(|step| step.revert(bytes)));
    }
}
