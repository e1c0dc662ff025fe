//! Buffers to numbers.

use std::ops::Range;
use std::rc::Rc;

use ::gltf::json::accessor::ComponentType;
use ::gltf::json::buffer::View;
use ::gltf::json::validation::USize64;
use ::gltf::json::{Accessor, Buffer, Index};

use super::{Lowering, Resource, get, known};
use crate::model::{ModelError, Result};

/// Any file could be read as a buffer, and would then be copied with the model.
const BUFFER_EXTENSIONS: [&str; 3] = ["bin", "glbin", "glbuf"];

fn size(value: USize64) -> usize {
    value.0.try_into().unwrap_or(usize::MAX)
}

fn too_short() -> ModelError {
    ModelError::damaged("it refers to data beyond the end of a buffer")
}

/// How the elements of an accessor are stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    is_normalized: bool,
}

impl Layout {
    fn number(self, bytes: &[u8]) -> f64 {
        let bits = bytes.iter().rfold(0, |high, &byte| high << 8 | u32::from(byte));
        let (value, full): (f64, f64) = match self.component {
            ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
            ComponentType::U8 => (bits.into(), u8::MAX.into()),
            ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
            ComponentType::U16 => (bits.into(), u16::MAX.into()),
            ComponentType::U32 => (bits.into(), u32::MAX.into()),
            ComponentType::F32 => return f32::from_bits(bits).into(),
        };
        if self.is_normalized { (value / full).max(-1.0) } else { value }
    }
}

impl Lowering<'_, '_> {
    /// An accessor's elements, cut to N components or filled up with ones.
    pub fn elements<const N: usize>(&mut self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let accessor = get(&self.root.accessors, index, "accessor")?;
        let layout = Layout {
            component: known(&accessor.component_type, "component type")?.0,
            width: known(&accessor.type_, "accessor type")?.multiplicity(),
            is_normalized: accessor.normalized,
        };
        let count = size(accessor.count);
        self.import.spend(count.saturating_mul(N.div_ceil(4)).max(1))?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.read(view, accessor.byte_offset.map_or(0, size), count, layout)?,
            None => vec![std::array::from_fn(|place| f32::from(place >= layout.width)); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (changes, places, values) = (size(sparse.count).min(count), &sparse.indices, &sparse.values);
            let component = known(&places.component_type, "component type")?.0;
            let index_layout = Layout { component, width: 1, is_normalized: false };
            let places = self.read(places.buffer_view, size(places.byte_offset), changes, index_layout)?;
            let values = self.read(values.buffer_view, size(values.byte_offset), changes, layout)?;
            for ([place], value) in places.into_iter().zip(values) {
                *elements.get_mut(place as usize).ok_or_else(too_short)? = value;
            }
        }
        Ok(elements)
    }

    /// Indices are exact as floats, because the limits keep them below 2^24.
    pub fn scalars(&mut self, index: Index<Accessor>) -> Result<Vec<f32>> {
        Ok(self.elements::<1>(index)?.into_flattened())
    }

    fn read<const N: usize>(
        &mut self,
        view: Index<View>,
        offset: usize,
        count: usize,
        layout: Layout,
    ) -> Result<Vec<[f32; N]>> {
        let (buffer, range, stride) = self.view(view)?;
        let (bytes, component) =
            (buffer[range].get(offset..).ok_or_else(too_short)?, layout.component.size());
        let length = component * layout.width;
        let elements =
            bytes.chunks(stride.max(length)).take(count).map_while(|element| element.get(..length));
        let element = |bytes: &[u8]| {
            let mut numbers = bytes.chunks(component).map(|bytes| layout.number(bytes) as f32);
            std::array::from_fn(|_| numbers.next().unwrap_or(1.0))
        };
        Some(elements.map(element).collect::<Vec<_>>()).filter(|all| all.len() == count).ok_or_else(too_short)
    }

    /// A view's buffer, its bytes in that, and its stride or 0.
    pub fn view(&mut self, index: Index<View>) -> Result<(Rc<[u8]>, Range<usize>, usize)> {
        let view = get(&self.root.buffer_views, index, "buffer view")?;
        let (buffer, start) = (self.buffer(view.buffer)?, view.byte_offset.map_or(0, size));
        let range = start..start.saturating_add(size(view.byte_length));
        buffer.get(range.clone()).ok_or_else(too_short)?;
        Ok((buffer, range, view.byte_stride.map_or(0, |stride| stride.0)))
    }

    fn buffer(&mut self, index: Index<Buffer>) -> Result<Rc<[u8]>> {
        if let Some(bytes) = self.buffers.get(&index.value()) {
            return Ok(bytes.clone());
        }
        let uri = get(&self.root.buffers, index, "buffer")?.uri.as_deref();
        let bytes: Rc<[u8]> = match uri.map(|uri| self.resolve(uri)).transpose()? {
            None => self.blob.clone().ok_or_else(|| ModelError::damaged("one of its buffers has no data"))?,
            Some(Resource::Inline(bytes)) => bytes.into(),
            Some(Resource::Outside(None, path)) => {
                return Err(ModelError::damaged(format!("its buffer `{path}` was not found under the root")));
            }
            Some(Resource::Outside(Some(file), path)) => {
                if !BUFFER_EXTENSIONS.iter().any(|extension| file.has_extension(extension)) {
                    return Err(ModelError::damaged(format!("its buffer `{path}` must be a .bin file")));
                }
                self.import.side_file(file)?.into()
            }
        };
        self.buffers.insert(index.value(), bytes.clone());
        Ok(bytes)
    }
}
