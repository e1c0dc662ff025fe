//! The formulas through which a host's tint and overrides act. Kernels have them only once they are wanted.

use brisance_effect::{Blend, Direction, FieldPath, Sprite};
use brisance_kernel::Num;

use super::shape::{around, even_tilt};
use crate::language::{Context, Draws, Lowered, Row, Scope, Vector, quaternion};
use crate::overrides::OverrideRow;

/// Where the rows of an instance's controls lie: after those of its parameters and state.
#[derive(Clone, Copy, Debug)]
pub struct ControlRows {
    pub first: usize,
}

impl ControlRows {
    pub fn tint(self) -> Row {
        Row::Param(self.first)
    }

    /// One of the rows of a pool's override. The root has none.
    pub fn of(self, pool: usize, row: usize) -> Row {
        Row::Param(self.first + 1 + (pool - 1) * OverrideRow::COUNT + row)
    }
}

/// One layer's controls.
#[derive(Clone, Copy)]
pub struct Steering<'g> {
    cx: &'g Context<'g>,
    pool: usize,
}

/// An overridden rate, where `is_set` holds.
pub struct Rate<'g> {
    pub is_set: Num<'g>,
    /// On the emitter's own flow, and on its bursts.
    pub flow_factor: Num<'g>,
    pub burst_factor: Num<'g>,
    /// Births a second, on top of that.
    pub added: Num<'g>,
}

impl<'g> Steering<'g> {
    pub fn new(cx: &'g Context<'g>, pool: usize) -> Self {
        Self { cx, pool }
    }

    fn rows(self) -> ControlRows {
        ControlRows { first: self.cx.effect.params.len() + self.cx.effect.state.len() }
    }

    fn row(self, row: OverrideRow) -> Option<Vector<'g>> {
        let read = |component| self.cx.instance(self.rows().of(self.pool, row as usize), component);
        self.cx.variant.controls.overrides.then(|| Vector::from_fn(4, read))
    }

    /// The mask of instances in which the layer has no births.
    pub fn is_off(self) -> Option<Num<'g>> {
        Some(self.row(OverrideRow::Switches)?[0].greater(0.0))
    }

    /// `own`, or 0 where the layer is hidden.
    pub fn shown(self, own: Num<'g>) -> Num<'g> {
        self.row(OverrideRow::Switches).map_or(own, |switches| switches[1].greater(0.0).select(0.0, own))
    }

    fn draws(scope: &Scope<'g>, name: &str) -> Draws<'g> {
        Draws::new(scope, &FieldPath::default().join("override").join(name))
    }

    fn amount(self, row: OverrideRow, name: &str, scope: &Scope<'g>, own: Num<'g>) -> Num<'g> {
        let Some(row) = self.row(row) else { return own };
        let given = row[2] + row[3] * Self::draws(scope, name).unit();
        row[0].greater(1.0).select(given, row[0].greater(0.0).select(own * row[1], own))
    }

    pub fn speed(self, scope: &Scope<'g>, own: Num<'g>) -> Num<'g> {
        self.amount(OverrideRow::Speed, "speed", scope, own)
    }

    pub fn lifetime(self, scope: &Scope<'g>, own: Num<'g>) -> Num<'g> {
        self.amount(OverrideRow::Lifetime, "lifetime", scope, own)
    }

    pub fn rate(self, scope: &Scope<'g>) -> Option<Rate<'g>> {
        let row = self.row(OverrideRow::Rate)?;
        Some(Rate {
            is_set: row[0].greater(0.0),
            flow_factor: row[1].max(0.0),
            burst_factor: row[0].equals(1.0).select(row[1].max(0.0), 1.0),
            added: (row[2] + row[3] * Self::draws(scope, "rate").unit()).max(0.0),
        })
    }

    /// `own` is what was `written` at `path` gives.
    pub fn direction(
        self,
        scope: &Scope<'g>,
        written: Option<&Direction>,
        path: &FieldPath,
        own: Vector<'g>,
    ) -> Lowered<Vector<'g>> {
        let (Some(row), Some(switches)) = (self.row(OverrideRow::Direction), self.row(OverrideRow::Switches))
        else {
            return Ok(own);
        };
        let (up, is_aimed) = (self.cx.vector(&[0.0, 1.0, 0.0]), row[3].greater(0.0));
        let axis = Vector::from_fn(3, |axis| row[axis]).when(is_aimed, up);
        let aimed = match written {
            Some(Direction::Cone(cone)) => super::shape::direction_about(scope, cone, path, axis)?,
            _ if own.constant::<3>().is_some() => axis,
            _ => {
                let (zero, one) = (self.cx.number(0.0), self.cx.number(1.0));
                let half_way = Vector::from([axis[2], zero, -axis[0], axis[1] + 1.0]).normalize();
                let turn = half_way.when(axis[1].greater(-0.999_999), [one, zero, zero, zero].into());
                quaternion::turned(own, turn)
            }
        };
        let mut draws = Self::draws(scope, "spread");
        let spread = around(axis, even_tilt(switches[3] - 1.0, &mut draws), &mut draws);
        Ok(spread.when(switches[3].greater(0.0), aimed.when(is_aimed, own)))
    }

    /// A colour with the override and the tint. Lights and meshes have no `sprite`.
    pub fn color(self, own: Vector<'g>, sprite: Option<&Sprite>, is_light: bool) -> Vector<'g> {
        let blends = |wanted: &[Blend]| {
            sprite.is_some_and(|sprite| {
                sprite.resolved_passes().iter().any(|pass| wanted.contains(&pass.blend))
            })
        };
        let ignores_alpha = blends(&[Blend::AddColor, Blend::Premultiplied]);
        let factors = |rgba: Vector<'g>| {
            Vector::from_fn(4, |at| if ignores_alpha && at < 3 { rgba[at] * rgba[3] } else { rgba[at] })
        };
        let mut color = own;
        if let (Some(given), Some(switches)) = (self.row(OverrideRow::Color), self.row(OverrideRow::Switches))
        {
            let glows = is_light || ignores_alpha || blends(&[Blend::Add]);
            let brightness = if glows { own[0].max(own[1]).max(own[2]) } else { self.cx.number(1.0) };
            let kept = Vector::from([brightness, brightness, brightness, own[3]]);
            color = (factors(given) * kept).when(switches[2].greater(0.0), own);
        }
        if self.cx.variant.controls.tint {
            color =
                color * factors(Vector::from_fn(4, |channel| self.cx.instance(self.rows().tint(), channel)));
        }
        color
    }
}
