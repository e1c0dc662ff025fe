//! WAV and Ogg Vorbis sounds.

use brisance_formats::{Recording, SoundError};

use crate::load_with;

/// Half a second of 440 Hz at 0.5 on the left and 880 Hz at 0.25 on the right, at 8,000 samples a second.
const TONES: &[u8] = include_bytes!("tones.ogg");

fn wav(format: u16, channels: u16, bits: u16, data: &[u8]) -> Vec<u8> {
    let (rate, block) = (22_050u32, channels * bits / 8);
    let header = [&b"RIFF"[..], &(36 + data.len() as u32).to_le_bytes(), b"WAVEfmt \x10\0\0\0"].concat();
    let [format, channels, block_bytes, bits] = [format, channels, block, bits].map(u16::to_le_bytes);
    let rates = [rate, rate * u32::from(block)].map(u32::to_le_bytes).concat();
    [
        &header[..],
        &format,
        &channels,
        &rates,
        &block_bytes,
        &bits,
        b"data",
        &(data.len() as u32).to_le_bytes(),
        data,
    ]
    .concat()
}

#[test]
fn wav_samples_of_every_width_are_scaled_alike() {
    let files = [
        wav(1, 1, 8, &[192, 0]),
        wav(1, 1, 16, &[0, 64, 0, 128]),
        wav(1, 1, 24, &[0, 0, 64, 0, 0, 128]),
        wav(3, 1, 32, &[0.5, -7f32].map(f32::to_le_bytes).concat()),
    ];
    for file in files {
        let audio = Recording::decode(&file).unwrap().audio;
        assert_eq!((audio.rate, audio.is_stereo, &audio.samples[..]), (22_050, false, &[0.5, -1.0][..]));
    }
    let surround = Recording::decode(&wav(1, 3, 8, &[192, 64, 0, 160, 96, 0])).unwrap().audio;
    assert_eq!([0, 1, 2].map(|index| surround.frame(index)), [[0.5, -0.5], [0.25, -0.25], [0.0; 2]]);
}

#[test]
fn wav_files_play_as_tools_really_write_them() {
    let plain = wav(1, 1, 16, &[0, 64, 0, 128]);
    let changed = |place: std::ops::Range<usize>, bytes: &[u8]| {
        [&plain[..place.start], bytes, &plain[place.end..]].concat()
    };
    let pcm = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    let mut padded = wav(0xfffe, 1, 32, &[0, 0, 0, 64, 0, 0, 0, 128]);
    padded.splice(36..36, [22, 0, 24, 0, 4, 0, 0, 0].iter().chain(pcm).copied());
    padded[16] = 40;
    for (what, file) in [
        ("a chunk of odd length", changed(36..36, b"LIST\x03\0\0\0abc\0")),
        ("the same without its padding", changed(36..36, b"LIST\x03\0\0\0abc")),
        ("a long `fact`", changed(36..36, b"fact\x08\0\0\0abcdefgh")),
        ("a long format", changed(16..36, &[&[20, 0, 0, 0], &plain[20..36], &[0; 4]].concat())),
        ("a wrong count of bytes a second", changed(28..32, &[1, 2, 0, 0])),
        ("no length, from a pipe", changed(40..44, &[255; 4])),
        ("half a sample at the end", [changed(40..41, &[5]), vec![9]].concat()),
        ("24 bits in 32", padded),
    ] {
        let samples = Recording::decode(&file).map(|sound| sound.audio.samples.to_vec());
        assert_eq!(samples, Ok(vec![0.5, -1.0]), "{what}");
    }
}

#[test]
fn vorbis_gives_the_tones_that_were_encoded() {
    let Recording { audio, extension } = Recording::decode(TONES).unwrap();
    assert_eq!((audio.rate, audio.is_stereo, extension), (8000, true, "ogg"));
    assert_eq!(audio.seconds(), 0.5);
    for index in 500..3500 {
        let tone = |hertz: f32| (std::f32::consts::TAU * hertz * index as f32 / 8000.0).sin();
        let [left, right] = audio.frame(index);
        assert!(
            (left - 0.5 * tone(440.0)).abs() < 0.05 && (right - 0.25 * tone(880.0)).abs() < 0.05,
            "{index}"
        );
    }
}

#[test]
fn damaged_and_oversized_sounds_are_refused() {
    let whole = wav(1, 2, 16, &[1; 16]);
    assert!((0..whole.len()).all(|length| Recording::decode(&whole[..length]).is_err()));
    assert!((0..TONES.len()).all(|length| Recording::decode(&TONES[..length]).is_err()));
    for (place, value) in (4..44).flat_map(|place| [0, 1, 255].map(|value| (place, value))) {
        let mut wrong = whole.clone();
        wrong[place] = value;
        assert!(Recording::decode(&wrong).ok().is_none_or(|sound| sound.audio.seconds() > 0.0));
    }
    let mut endless = whole.clone();
    endless[40..44].copy_from_slice(&(1u32 << 31).to_le_bytes());
    assert_eq!(Recording::decode(&endless).unwrap_err(), SoundError::TooLong);

    let loaded = load_with("sound.file = 'a.wav'", &[("a.wav", b"ID3")]);
    let entry = &loaded.entries[0];
    let [warning] = &loaded.assets.check_props(entry.effect.as_ref().unwrap(), entry)[..] else { panic!() };
    assert_eq!((warning.code, warning.location.as_str()), ("bad-sound", "'a.wav'"));
    assert!(loaded.assets.has_stand_in(entry));
}

/// The tones, with their packets changed and then given valid checksums.
fn repacked(change: impl Fn(usize, &mut Vec<u8>)) -> Vec<u8> {
    let mut reader = ogg::PacketReader::new(std::io::Cursor::new(TONES));
    let mut writer = ogg::PacketWriter::new(Vec::new());
    for (number, mut packet) in std::iter::from_fn(|| reader.read_packet().unwrap()).enumerate() {
        change(number, &mut packet.data);
        writer.write_packet(packet.data.into(), 1, ogg::PacketWriteEndInfo::EndPage, 0).unwrap();
    }
    writer.into_inner()
}

#[test]
fn vorbis_headers_cannot_ask_for_endless_memory() {
    let fill = |packet: usize, bytes: std::ops::Range<usize>| {
        repacked(|number, data| {
            data.iter_mut()
                .take(bytes.end)
                .skip(bytes.start)
                .filter(|_| number == packet)
                .for_each(|byte| *byte = 255)
        })
    };
    assert!(Recording::decode(&fill(1, 7..99)).is_ok());
    assert!(Recording::decode(&fill(2, 11..16)).unwrap_err().to_string().contains("codebooks"));
    let refused =
        (0..2000).step_by(13).filter(|&place| Recording::decode(&fill(2, place..place + 3)).is_err());
    assert!(refused.count() > 50);
}
