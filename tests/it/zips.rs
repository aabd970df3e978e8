//! Zips as a source, friendly or not.

use zip::write::SimpleFileOptions;

use crate::support::{Scratch, assert_mentions, gain_shader, png, preset, zip};

fn pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("pack/crt/my crt.slangp", preset(&["../Shaders/a.slang"]) + "textures = T\nT = t.png\n");
    scratch
        .write("pack/crt/t.png", png([1; 4]))
        .write("pack/shaders/a.slang", gain_shader("0.5") + "// Licence: none\n");
    scratch
}

/// Overwrites a field of every entry in the central directory.
fn forge(mut zip: Vec<u8>, offset: usize, value: u32) -> Vec<u8> {
    for header in memchr::memmem::find_iter(&zip.clone(), b"PK\x01\x02") {
        zip[header + offset..][..4].copy_from_slice(&value.to_le_bytes());
    }
    zip
}

const CHECKSUM: usize = 16;
const SIZE: usize = 24;

#[test]
fn a_zip_gives_the_same_bytes_as_its_folder() {
    let scratch = pack();
    scratch.expect(0, "convert pack --dialect es100 -o expected");
    let litter = ["__MACOSX/crt/._a.slangp", ".DS_Store", "._top"].map(|name| (name.to_owned(), vec![0, 5, 22, 7]));
    for (number, (top, slash)) in [("", "/"), ("pack-main/", "/"), ("./", "/"), ("", "\\")].into_iter().enumerate() {
        let files =
            scratch.tree("pack").into_iter().map(|(name, bytes)| (format!("{top}{name}").replace('/', slash), bytes));
        scratch.write("Pack.ZIP", zip(files.chain(litter.clone())));
        scratch.expect(0, &format!("convert Pack.ZIP --dialect es100 -o out{number}"));
        assert_eq!(scratch.shipped(&format!("out{number}")), scratch.shipped("expected"), "{top} {slash}");
        scratch.expect(0, &format!("extract Pack.ZIP -o part{number}"));
        assert_eq!(scratch.names(&format!("part{number}")), scratch.names("pack"));
    }
    assert_mentions(&scratch.expect(0, "check Pack.ZIP/crt --dialect es100").stdout, &["1 preset"]);
}

#[test]
fn refuses_a_zip_with_an_entry_that_leads_outside() {
    let scratch = Scratch::new();
    for name in ["../x.slangp", "a/../../x.slangp", "..\\x.slangp", "/x.slangp", "C:\\x.slangp", "a/.. /x.slangp"] {
        scratch.write("bad.zip", zip([(name, preset(&["a.slang"]))]));
        assert_mentions(&scratch.expect(2, "extract bad.zip -o deep/out").stderr, &[name, "outside the zip"]);
        assert_eq!(scratch.names(""), ["bad.zip"]);
    }
}

#[test]
fn a_preset_in_a_zip_reads_nothing_outside_it() {
    let scratch = Scratch::new();
    scratch.write("secret.slang", gain_shader("1.0"));
    let absolute = scratch.path("secret.slang").display().to_string();
    let presets = [("up.slangp", "../secret.slang"), ("absolute.slangp", &absolute), ("link.slangp", "link.slang")];
    let files = std::io::Cursor::new(zip(presets.map(|(name, shader)| (name, preset(&[shader])))));
    let mut archive = zip::ZipWriter::new_append(files).unwrap();
    archive.add_symlink("link.slang", "../secret.slang", SimpleFileOptions::default()).unwrap();
    scratch.write("bad.zip", archive.finish().unwrap().into_inner());

    assert_mentions(&scratch.expect(1, "extract bad.zip -o part").stderr, &["not a regular file"]);
    assert_eq!(scratch.names("part"), ["absolute.slangp", "link.slangp", "up.slangp"]);
    for (name, _) in presets {
        scratch.expect(1, &format!("inspect bad.zip/{name}"));
    }
}

#[test]
fn refuses_what_is_damaged_or_too_large() {
    let scratch = pack();
    let good = zip(scratch.tree("pack"));
    for (bytes, status, why) in [
        (good[..good.len() / 2].to_vec(), 2, "cut short"),
        (b"<html>Not found</html>".to_vec(), 2, "not a zip"),
        (forge(good.clone(), SIZE, 1 << 30), 2, "limit of 2 GiB"),
        (forge(good.clone(), SIZE, 1 << 28), 1, "limit of 4 MiB"),
        (forge(good.clone(), SIZE, 3), 1, "cannot read `my crt.slangp`"),
        (forge(good.clone(), CHECKSUM, 1), 1, "checksum"),
        (zip([("a/".repeat(600) + "x", "")]), 2, "limit of 1024 bytes"),
        (
            zip((0..=shaderfx::harness::limits::ZIP_ENTRIES).map(|number| (format!("{number}/"), ""))),
            2,
            "limit of 100000",
        ),
    ] {
        scratch.write("bad.zip", bytes);
        assert_mentions(&scratch.expect(status, "check bad.zip --dialect es100").all(), &[why]);
    }
}
