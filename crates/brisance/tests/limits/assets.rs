//! Images, models and sounds.

use brisance::formats::limits;

use crate::*;

/// What is wrong with some files, each of which a layer names under a key.
fn faults(key: &str, files: &[&[u8]]) -> Vec<Diagnostic> {
    let layers = each(files.len(), |n| format!("[a.layers.l{n}]\nspawn.burst = 1\n{key} = '{n}'\n"));
    let files = files.iter().enumerate().map(|(n, bytes)| (n.to_string(), bytes.to_vec()));
    let library = load_folder(files.chain([("a.fx.toml".into(), format!("format = 1\n{layers}").into())]));
    library.get("a").unwrap();
    library.diagnostics()
}

/// The header of a TGA image, and no pixels.
fn tga(side: u32) -> Vec<u8> {
    let side = u16::try_from(side).unwrap().to_le_bytes();
    [&IMAGE[..12], &side, &side, &[24, 0]].concat()
}

/// A glTF model with so many positions, which are all zero and take no room in the file.
fn gltf(positions: usize, rest: &str) -> Vec<u8> {
    let accessor = format!(r#"{{ "componentType": 5126, "type": "VEC3", "count": {positions} }}"#);
    let meshes =
        r#""nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }]"#;
    format!(r#"{{ "asset": {{ "version": "2.0" }}, {meshes}, "accessors": [{accessor}] {rest} }}"#).into()
}

#[test]
fn the_size_of_a_file() {
    within(10, || {
        let folder = tempfile::tempdir().unwrap();
        std::fs::File::create(folder.path().join("huge")).unwrap().set_len(limits::ASSET_BYTES + 1).unwrap();
        for key in ["sprite.texture", "mesh.model", "sound.file"] {
            std::fs::write(folder.path().join("a.fx.toml"), format!("{FINE}fine.layers.a.{key} = 'huge'"))
                .unwrap();
            assert_among(&load([folder.path().into()]).diagnostics(), mib(limits::ASSET_BYTES));
        }
    });
}

#[test]
fn the_side_of_an_image() {
    within(10, || {
        assert_among(&faults("sprite.texture", &[&tga(limits::IMAGE_SIDE + 1)]), limits::IMAGE_SIDE);
        // One pixel, with a frame of 400 MB.
        let gif = b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\0\0\0,\0\0\0\0\x10\x27\x10\x27\0\x02\x02\x44\x01\0;";
        assert_eq!(faults("sprite.texture", &[gif])[0].code, "bad-image");
    });
}

#[test]
fn all_images_together_even_if_they_are_damaged() {
    within(250, || {
        let large = tga(limits::IMAGE_SIDE);
        let found = faults("sprite.texture", &[&large, &large, &large, &large, IMAGE]);
        assert_among(&found, mib(limits::TOTAL_IMAGE_BYTES));
        assert_eq!(found.len(), 4, "the small one still fits");
    });
}

#[test]
fn what_a_model_holds() {
    within(10, || {
        assert_among(&faults("mesh.model", &[&gltf(limits::MODEL_ITEMS, "")]), limits::MODEL_ITEMS);
        let values = format!(r#", "other": [{}0]"#, "0,".repeat(limits::MODEL_RECORDS));
        assert_among(&faults("mesh.model", &[&gltf(3, &values)]), limits::MODEL_RECORDS);
    });
}

#[test]
fn all_models_together_even_if_they_are_damaged() {
    within(10, || {
        let mut damaged = gltf(limits::MODEL_ITEMS - 1000, "");
        damaged.splice(damaged.len() - 5..damaged.len() - 5, *br#", "bufferView": 7"#);
        assert_among(&faults("mesh.model", &[&damaged[..]; 10]), mib(limits::TOTAL_PROP_BYTES));
    });
}

#[test]
fn what_a_sound_holds() {
    within(10, || {
        let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data";
        let long = [&header[..], &(limits::SOUND_SAMPLES as u32 + 1).to_le_bytes()].concat();
        assert_among(&faults("sound.file", &[&long]), limits::SOUND_SAMPLES);

        let identity = b"\x01vorbis\0\0\0\0\x01\x40\x1f\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x88\x01";
        let packets: [&[u8]; 3] = [identity, b"\x03vorbis", b"\x05vorbis\0BCV\xff\xff\xff\xff\xff"];
        assert_among(&faults("sound.file", &[&ogg_page(&packets)]), limits::CODEBOOK_VALUES);
    });
}

/// The first page of an Ogg stream, with some short packets.
fn ogg_page(packets: &[&[u8]]) -> Vec<u8> {
    let lengths: Vec<_> = packets.iter().map(|packet| packet.len() as u8).collect();
    let mut page =
        [&b"OggS\0\x02"[..], &[0; 20], &[lengths.len() as u8], &lengths, &packets.concat()].concat();
    let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
    let checksum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ (u32::from(byte) << 24), shift));
    page[22..26].copy_from_slice(&checksum.to_le_bytes());
    page
}
