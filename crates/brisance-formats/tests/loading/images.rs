use std::io::Cursor;

use brisance_formats::{Bitmap, Options, Source, load};
use image::{ImageFormat, Rgb, RgbImage};

use crate::{texture, textured};

fn encoded(width: u32, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_fn(width, 16, |_, y| Rgb(if y < 8 { [250, 0, 0] } else { [0, 0, 250] }))
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

fn dds() -> Vec<u8> {
    let (mut bytes, format) = (Vec::new(), dds::Format::BC1_UNORM);
    let pixels = Bitmap::decode(&encoded(4, ImageFormat::Png)).unwrap().image;
    let mut encoder =
        dds::Encoder::new(&mut bytes, format, &dds::header::Header::new_image(4, 16, format)).unwrap();
    let view = dds::ImageView::new(&pixels.rgba, dds::Size::new(4, 16), dds::ColorFormat::RGBA_U8);
    encoder.write_surface(view.unwrap()).unwrap();
    encoder.finish().unwrap();
    bytes
}

fn every_format() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    let extensions = ["png", "jpg", "bmp", "tga", "gif"].into_iter();
    let files =
        extensions.map(|extension| (extension, encoded(4, ImageFormat::from_extension(extension).unwrap())));
    files.chain([("dds", dds())])
}

#[test]
fn every_format_is_known_by_content_and_comes_out_upright() {
    for (extension, bytes) in every_format() {
        let bitmap = Bitmap::decode(&bytes).unwrap();
        assert_eq!((bitmap.extension, bitmap.image.width, bitmap.image.height), (extension, 4, 16));
        for (found, expected) in
            [(bitmap.pixel(0, 0), [250, 0, 0, 255]), (bitmap.pixel(9, 99), [0, 0, 250, 255])]
        {
            assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 4), "{extension}: {found:?}");
        }
    }
}

#[test]
fn damaged_images_never_panic() {
    for (extension, bytes) in every_format() {
        assert!(Bitmap::decode(&bytes[..12]).is_err(), "{extension}");
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 0x85;
            _ = (Bitmap::decode(&bytes[..index]), Bitmap::decode(&changed));
        }
    }
}

#[test]
fn a_tga_of_32_bits_has_alpha_even_if_it_does_not_say_so() {
    for descriptor in [8, 0] {
        let file = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, descriptor, 3, 2, 1, 77];
        assert_eq!(Bitmap::decode(&file).unwrap().pixel(0, 0), [1, 2, 3, 77]);
    }
}

#[test]
fn a_file_that_is_no_image_is_a_warning_where_it_is_named() {
    let sources =
        [Source::memory("a.fx.toml", textured("a", "ash.png")), Source::memory("ash.png", "no picture here")];
    let loaded = load(&sources, &Options::default());
    let warning = loaded.assets.check(texture(&loaded), &loaded.entries[0]).unwrap();
    assert_eq!(
        (warning.code, warning.is_error(), warning.location.as_str()),
        ("bad-image", false, "'ash.png'")
    );
}
