//! The particles of one layer, from all instances, in order of birth.

use brisance_kernel::{BLOCK, LaneSet, Lanes, Simd, fetch};

use super::memory::{Columns, Slab};
use crate::compile::program::OWNER;

/// Up to a block of particles. Its columns lie together, and kernels run on them where they are.
#[derive(Clone, Debug)]
pub struct Page {
    pub columns: Columns,
    pub len: usize,
}

impl Page {
    pub fn owners(&self) -> &[u32] {
        &self.columns[OWNER][..self.len]
    }

    /// Closes the gaps that these lanes leave.
    pub fn remove(&mut self, simd: Simd, lanes: &LaneSet) {
        simd.remove(&mut self.columns, self.len, lanes);
        self.len -= lanes.len();
    }

    /// Takes as many of `lanes` of other columns as fit, and returns how many.
    fn take(&mut self, columns: &[Lanes], lanes: std::ops::Range<usize>) -> usize {
        let count = lanes.len().min(BLOCK - self.len);
        for (own, other) in self.columns.iter_mut().zip(columns) {
            match count {
                // A small effect's births come singly, and a call to copy memory would be several times slower.
                1 => own[self.len] = other[lanes.start],
                _ => {
                    own[self.len..self.len + count].copy_from_slice(&other[lanes.start..lanes.start + count])
                }
            }
        }
        self.len += count;
        count
    }
}

/// A death moves only the later particles of its own page, and growth moves none.
#[derive(Clone, Debug)]
pub struct Pool {
    pub pages: Vec<Page>,
    spare: Vec<Page>,
    slab: Slab,
    pub columns: usize,
    /// Live particles, in all and for each instance.
    pub len: usize,
    pub live: Vec<u32>,
    /// At most how many particles of killed instances it still holds. Their `live` is 0 already.
    pub killed: usize,
}

/// A pool's particles, page by page and column by column, without the pages' gaps.
#[derive(Clone, Debug, Default)]
pub struct SavedPool {
    live: Vec<u32>,
    lens: Vec<usize>,
    words: Vec<u32>,
}

impl Pool {
    pub fn new(columns: usize) -> Self {
        Self {
            pages: Vec::new(),
            spare: Vec::new(),
            slab: Slab::default(),
            columns,
            len: 0,
            live: Vec::new(),
            killed: 0,
        }
    }

    /// Hands over all that it has, and is left empty.
    pub fn take(&mut self) -> Self {
        let empty = Self { live: vec![0; self.live.len()], ..Self::new(self.columns) };
        std::mem::replace(self, empty)
    }

    /// Gives each page `columns` others, made from its own.
    pub fn reshape(&mut self, columns: usize, reshape: impl Fn(&[Lanes], &mut [Lanes])) {
        let old = std::mem::take(&mut self.pages);
        (self.spare, self.slab, self.columns) = (Vec::new(), Slab::default(), columns);
        for page in old {
            let mut new = Page { len: page.len, ..self.empty_page() };
            reshape(&page.columns, &mut new.columns);
            self.pages.push(new);
        }
    }

    pub fn bytes(&self) -> usize {
        (self.pages.len() + self.spare.len()) * self.columns * size_of::<Lanes>()
            + size_of_val(&self.live[..])
    }

    /// It has been purged.
    pub fn save(&self, saved: &mut SavedPool) {
        saved.live.clone_from(&self.live);
        saved.lens.clear();
        saved.lens.extend(self.pages.iter().map(|page| page.len));
        saved.words.clear();
        if saved.words.capacity() < self.len * self.columns {
            saved.words = Vec::with_capacity((self.len + self.len / 8) * self.columns);
        }
        for page in &self.pages {
            page.columns.iter().for_each(|column| saved.words.extend_from_slice(&column[..page.len]));
        }
    }

    /// It has the columns that were saved.
    pub fn load(&mut self, saved: &SavedPool) {
        self.live.clone_from(&saved.live);
        self.spare.extend(self.pages.drain(saved.lens.len().min(self.pages.len())..));
        while self.pages.len() < saved.lens.len() {
            let page = self.empty_page();
            self.pages.push(page);
        }
        let mut words = &saved.words[..];
        for (page, &len) in self.pages.iter_mut().zip(&saved.lens) {
            page.len = len;
            for column in &mut *page.columns {
                column[..len].copy_from_slice(&words[..len]);
                words = &words[len..];
            }
        }
        (self.len, self.killed) = (saved.lens.iter().sum(), 0);
    }

    /// Adds the first `len` lanes of `columns`. The caller has counted them in `live`.
    pub fn append(&mut self, columns: &[Lanes], len: usize) {
        let taken = self.pages.last_mut().map_or(0, |last| last.take(columns, 0..len));
        if taken < len {
            let mut page = self.empty_page();
            page.take(columns, taken..len);
            self.pages.push(page);
        }
        self.len += len;
    }

    fn empty_page(&mut self) -> Page {
        loop {
            if let Some(page) = self.spare.pop() {
                return Page { len: 0, ..page };
            }
            if let Some(columns) = self.slab.take(self.columns) {
                return Page { columns, len: 0 };
            }
            self.slab = Slab::after(self.pages.len(), self.columns);
            let more = self.slab.room(self.columns);
            self.pages.reserve(more);
            self.spare.reserve(self.pages.len() + more);
        }
    }

    /// Removes the particles of killed instances. Those are mostly old, so the search tends to end early.
    pub fn purge(&mut self, simd: Simd) {
        let remaining = self.len.saturating_sub(std::mem::take(&mut self.killed));
        let mut pages = &mut self.pages[..];
        while let [page, later @ ..] = pages
            && self.len != remaining
        {
            later.first().inspect(|next| fetch(next.owners()));
            let mut killed = LaneSet::default();
            for run in simd
                .run_ends(&page.columns[OWNER], page.len)
                .runs()
                .filter(|run| self.live[page.columns[OWNER][run.start] as usize] == 0)
            {
                run.for_each(|lane| killed.insert(lane));
            }
            page.remove(simd, &killed);
            pages = later;
            self.len -= killed.len();
        }
        self.tidy();
    }

    /// Joins neighbours that deaths have left with one page's worth or less.
    pub fn tidy(&mut self) {
        let mut kept = 0;
        for index in 0..self.pages.len() {
            let (before, [page, ..]) = self.pages.split_at_mut(index) else { break };
            match before[..kept].last_mut() {
                _ if page.len == 0 => {}
                Some(last) if last.len + page.len <= BLOCK => _ = last.take(&page.columns, 0..page.len),
                _ => {
                    self.pages.swap(kept, index);
                    kept += 1;
                }
            }
        }
        self.spare.extend(self.pages.drain(kept..));
    }
}
