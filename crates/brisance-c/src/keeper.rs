//! Memory that C has been shown, and that therefore stays where it is.

use std::any::Any;
use std::collections::HashMap;
use std::ffi::c_char;

#[derive(Default)]
pub struct Keeper {
    texts: HashMap<String, Vec<u8>>,
    lists: Vec<Box<dyn Any>>,
}

impl Keeper {
    /// A C string, which is stored once however often it is asked for.
    pub fn text(&mut self, text: &str) -> *const c_char {
        if !self.texts.contains_key(text) {
            self.texts.insert(text.into(), text.bytes().chain([0]).collect());
        }
        self.texts[text].as_ptr().cast()
    }

    pub fn optional_text(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(std::ptr::null(), |text| self.text(text))
    }

    pub fn list<T: Copy + 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        let shown = (items.as_ptr(), items.len());
        self.lists.push(Box::new(items));
        shown
    }
}
