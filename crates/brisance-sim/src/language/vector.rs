//! Values of one to four components.

use std::ops::{Add, Deref, DerefMut, Div, Mul, Neg, Sub};

use brisance_kernel::Num;

/// A number or a vector. In arithmetic, a number goes with every component of a vector.
#[derive(Clone, Copy, Debug)]
pub struct Vector<'g> {
    components: [Num<'g>; 4],
    width: usize,
}

impl<'g> Vector<'g> {
    /// `width` is from 1 to 4.
    pub fn from_fn(width: usize, mut component: impl FnMut(usize) -> Num<'g>) -> Self {
        let mut components = [component(0); 4];
        (1..width).for_each(|index| components[index] = component(index));
        Self { components, width }
    }

    /// A component, or the number itself.
    pub fn at(&self, index: usize) -> Num<'g> {
        self[if self.width == 1 { 0 } else { index }]
    }

    pub fn map(self, f: impl Fn(Num<'g>) -> Num<'g>) -> Self {
        Self::from_fn(self.width, |index| f(self[index]))
    }

    pub fn zip(self, other: Self, f: impl Fn(Num<'g>, Num<'g>) -> Num<'g>) -> Self {
        Self::from_fn(self.width.max(other.width), |index| f(self.at(index), other.at(index)))
    }

    /// The same value with more components: a number is repeated, and a colour becomes opaque.
    pub fn widened(self, width: usize) -> Option<Self> {
        match (self.width, width) {
            (3, 4) => Some([self[0], self[1], self[2], self[0].graph().number(1.0)].into()),
            (own, _) if own == 1 || own == width => Some(Self::from_fn(width, |index| self.at(index))),
            _ => None,
        }
    }

    /// This where `mask` holds, and `other` elsewhere.
    pub fn when(self, mask: Num<'g>, other: Self) -> Self {
        self.zip(other, |chosen, otherwise| mask.select(chosen, otherwise))
    }

    pub fn dot(self, other: Self) -> Num<'g> {
        let products = self * other;
        products[1..].iter().fold(products[0], |sum, &product| sum + product)
    }

    pub fn length(self) -> Num<'g> {
        self.dot(self).sqrt()
    }

    /// The zero vector stays zero.
    pub fn normalize(self) -> Self {
        self / self.length()
    }

    pub fn cross(self, other: Self) -> Self {
        Self::from_fn(3, |index| {
            let (next, last) = ((index + 1) % 3, (index + 2) % 3);
            self[next] * other[last] - self[last] * other[next]
        })
    }

    /// A unit vector at right angles, or zero for zero.
    pub fn perpendicular(self) -> Self {
        let ([x, y, z], zero) = ([self[0], self[1], self[2]], self[0].graph().number(0.0));
        Self::from([-y, x, zero]).when(x.abs().greater(z.abs()), [zero, -z, y].into()).normalize()
    }

    /// The components, if they are all known already.
    pub fn constant<const N: usize>(self) -> Option<[f32; N]> {
        self.iter().map(|component| component.constant()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// How to call a value of this width in a message.
    pub fn describe(width: usize) -> String {
        if width == 1 { "a number".into() } else { format!("a vector of {width}") }
    }
}

impl<'g> Deref for Vector<'g> {
    type Target = [Num<'g>];

    fn deref(&self) -> &Self::Target {
        &self.components[..self.width]
    }
}

impl DerefMut for Vector<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.components[..self.width]
    }
}

impl<'g> From<Num<'g>> for Vector<'g> {
    fn from(number: Num<'g>) -> Self {
        [number].into()
    }
}

impl<'g, const N: usize> From<[Num<'g>; N]> for Vector<'g> {
    fn from(components: [Num<'g>; N]) -> Self {
        Self::from_fn(N, |index| components[index])
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl<'g, T: Into<Vector<'g>>> $operator<T> for Vector<'g> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.zip(other.into(), <Num as $operator>::$method)
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Vector<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(Num::neg)
    }
}
