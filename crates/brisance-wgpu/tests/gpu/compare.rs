//! How near a GPU's picture must be to the software renderer's.

use std::path::Path;

use brisance::Image;

/// Differences are in 255ths, of premultiplied channels.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// Over all pixels and channels.
    pub mean: f64,
    /// The share of pixels that may differ by more than 2.
    pub outliers: f64,
}

impl Tolerance {
    /// Hardware rounds corners to a fraction of a pixel, which moves a few pixels across edges.
    pub const TIGHT: Self = Self { mean: 0.1, outliers: 0.002 };
    /// For whole effects. Across a quad that leans away, the line where one mipmap level gives way to the next
    /// may lie a few pixels off: hardware chooses for blocks of 2 by 2, and the software for rows of 8.
    pub const EFFECTS: Self = Self { outliers: 0.01, ..Self::TIGHT };

    /// What is wrong, if anything. Both pictures are then saved.
    pub fn fault(self, name: &str, found: &Image, expected: &Image) -> Option<String> {
        assert_eq!((found.width, found.height), (expected.width, expected.height));
        let premultiplied =
            |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|channel| f64::from(channel) * f64::from(a) / 255.0);
        let (mut sum, mut outliers) = (0.0, 0.0);
        for (&found, &expected) in found.pixels().iter().zip(expected.pixels()) {
            let differences =
                premultiplied(found).into_iter().zip(premultiplied(expected)).map(|(a, b)| (a - b).abs());
            sum += differences.clone().sum::<f64>() / 4.0;
            outliers += f64::from(differences.fold(0.0, f64::max) > 2.0);
        }
        let [mean, outliers] = [sum, outliers].map(|total| total / expected.pixels().len() as f64);
        println!("{name}: mean {mean:.3}, outliers {outliers:.4}");
        (mean > self.mean || outliers > self.outliers).then(|| {
            let file = name.replace(|letter: char| !letter.is_alphanumeric(), "-");
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file + ".png");
            let both = [&found.rgba[..], &expected.rgba].concat();
            image::save_buffer(&path, &both, found.width, found.height * 2, image::ColorType::Rgba8).unwrap();
            format!(
                "{name}: mean {mean:.3} and outliers {outliers:.4} are past {self:?}; see {}",
                path.display()
            )
        })
    }

    #[track_caller]
    pub fn assert(self, name: &str, found: &Image, expected: &Image) {
        assert!(!is_blank(expected), "{name} shows nothing");
        assert_eq!(self.fault(name, found, expected), None);
    }
}

pub fn is_blank(image: &Image) -> bool {
    image.pixels().windows(2).all(|pair| pair[0] == pair[1])
}
