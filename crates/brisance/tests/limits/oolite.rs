//! Oolite's property lists.

use brisance::formats::oolite::limits;

use crate::*;

fn explosions(text: impl AsRef<[u8]>) -> Library {
    load([file("explosions.plist", text)])
}

fn ships(entries: &str) -> Library {
    load([file("shipdata.plist", format!("{{ fine = {{}}; {entries} }}"))])
}

/// A binary list of one entry `e`, whose value is the first of these objects and is numbered 2.
fn binary(objects: impl IntoIterator<Item = Vec<u8>>) -> Library {
    let (mut bytes, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for object in [vec![0xd1, 1, 2], vec![0x51, b'e']].into_iter().chain(objects) {
        offsets.extend((bytes.len() as u32).to_be_bytes());
        bytes.extend(object);
    }
    let trailer = [offsets.len() as u64 / 4, 0, bytes.len() as u64].map(u64::to_be_bytes).concat();
    explosions([bytes, offsets, vec![0, 0, 0, 0, 0, 0, 4, 1], trailer].concat())
}

#[test]
fn the_values_of_a_list() {
    within(200, || {
        let wide = format!("{{ fine = {{}}; e = ({}); }}", "a,".repeat(limits::VALUES));
        assert_contained(&explosions(wide), limits::VALUES);
    });
}

#[test]
fn nesting_errors_and_numbers() {
    within(10, || {
        assert_contained(&explosions(format!("{{ fine = {{}}; e = {}", "(".repeat(100_000))), limits::DEPTH);
        let xml = format!("<dict><key>fine</key><dict/><key>e</key>{}", "<array>".repeat(100_000));
        assert_contained(&explosions(xml), limits::DEPTH);
        let hopeless = format!("{{\nfine = {{}};\n{}}}", "e = { /* \n".repeat(50_000));
        assert_contained(&explosions(hopeless), limits::SYNTAX_ERRORS);
        assert_contained(&explosions("{ fine = { size = 1e99; }; }"), format!("{:e}", limits::NUMBER));
    });
}

#[test]
fn what_a_binary_list_expands_to() {
    within(100, || {
        assert_eq!(binary([vec![0xd0]]).diagnostics(), []);
        assert_eq!(binary([vec![0xa1, 2]]).diagnostics()[0].code, "syntax");
        let string = [vec![0x5f, 0x12], (1u32 << 20).to_be_bytes().into(), vec![b'x'; 1 << 20]].concat();
        for leaf in [vec![0x09], string] {
            // Each array holds the next one twice.
            let library = binary((3..50).map(|next| vec![0xa2, next, next]).chain([leaf]));
            assert_names(
                &library,
                format!("{} times its size, or of {}", limits::EXPANSION, mib(limits::EXPANDED_BYTES as u64)),
            );
        }
    });
}

#[test]
fn the_explosions_of_ships() {
    within(800, || {
        let ship = |count| format!("s = {{ explosion_type = ({}); }};", each(count, |n| format!("e{n},")));
        assert_contained(&ships(&ship(limits::LIST + 1)), limits::LIST);
        let heirs = each(1000, |n| format!("s{n} = {{ like_ship = s; }};"));
        assert_contained(&ships(&(ship(limits::LIST) + &heirs)), limits::TOTAL_LIST);
    });
}

#[test]
fn a_long_name_that_many_ships_inherit() {
    within(250, || {
        let heirs = each(20_000, |n| format!("s{n} = {{ like_ship = s; }};"));
        let library = ships(&format!("s = {{ explosion_type = ({}); }}; {heirs}", "x".repeat(8 << 20)));
        library.get("s19999").unwrap();
    });
}
