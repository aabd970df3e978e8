//! Lua files hold the same data as JSON ones, whatever the text in them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use shaderfx::Format;
use shaderfx::harness::{BlockArtifact, Game, GraphArtifact, Index, Love, Mode, ParameterList, PlanFile, ProgramFile};

use crate::support::{Scratch, project};

/// Prints each file's data in a form that has no escapes to get wrong. It runs them with no globals at hand.
const DUMP: &str = r#"
local function dump(value)
    if type(value) == "string" then return "s" .. love.data.encode("string", "hex", value) end
    if type(value) == "number" then return ("%.4e"):format(value + 0):gsub("e([+-])0*(%d)", "e%1%2"):gsub("%+", "") .. "" end
    if type(value) ~= "table" then return tostring(value) end
    local items = {}
    for key, item in pairs(value) do items[#items + 1] = dump(key) .. "=" .. dump(item) end
    table.sort(items)
    return "{" .. table.concat(items, ",") .. "}"
end
for line in love.filesystem.lines("files.txt") do print(dump(setfenv(assert(love.filesystem.load(line)), {})())) end
love.event.quit()
"#;

fn dump(value: &Value) -> String {
    let table = |items: Vec<(Value, &Value)>| {
        let present = items.iter().filter(|(_, item)| !item.is_null());
        let mut items: Vec<String> = present.map(|(key, item)| format!("{}={}", dump(key), dump(item))).collect();
        items.sort();
        format!("{{{}}}", items.join(","))
    };
    match value {
        Value::String(text) => text.bytes().fold("s".into(), |hex, byte| format!("{hex}{byte:02x}")),
        Value::Number(number) => format!("{:.4e}", number.as_f64().unwrap()),
        Value::Array(items) => table((1..).map(|index: u32| json!(index)).zip(items).collect()),
        Value::Object(fields) => table(fields.iter().map(|(key, item)| (json!(key), item)).collect()),
        other => other.to_string(),
    }
}

fn assert_same(pairs: &[(Vec<u8>, Value)]) {
    let game = Game::new(DUMP).unwrap();
    let names: Vec<String> = (0..pairs.len()).map(|number| format!("{number}.lua")).collect();
    names.iter().zip(pairs).for_each(|(name, (lua, _))| game.write(name, lua).unwrap());
    game.write("files.txt", names.join("\n")).unwrap();
    let printed = Love::headless().unwrap().run(game.path(), Mode::Gl3).unwrap();
    assert_eq!(printed.lines().count(), pairs.len());
    for (line, (lua, value)) in printed.lines().zip(pairs) {
        assert!(line == dump(value), "{}", String::from_utf8_lossy(lua));
    }
}

fn text(random: &mut fastrand::Rng) -> String {
    let pieces = [
        "\"", "\\", "]]", "[[", "\n", "\r", "\0", "\u{1}", "7", "\u{7f}", "é", "\u{2028}", "--", "end", "nil", "a",
        "_", " ",
    ];
    (0..random.usize(0..4)).map(|_| random.choice(pieces).unwrap()).collect()
}

fn value(random: &mut fastrand::Rng, depth: u32) -> Value {
    match random.u32(0..if depth == 0 { 4 } else { 7 }) {
        0 => json!(random.bool()),
        1 => json!((random.f64() - 0.5) * 10f64.powi(random.i32(-30..30))),
        2 | 3 => json!(text(random)),
        4 => (0..random.usize(0..5)).map(|_| value(random, depth - 1)).collect(),
        _ => (0..random.usize(0..5)).map(|_| (text(random), value(random, depth - 1))).collect::<Map<_, _>>().into(),
    }
}

#[test]
fn any_value_reads_back_in_love() {
    let mut random = fastrand::Rng::with_seed(2);
    let pairs = (0..300).map(|_| {
        let data = value(&mut random, 3);
        let document = json!({"schema": 1, "data": data});
        (Format::Lua.serialize_document(&document), document)
    });
    assert_same(&pairs.collect::<Vec<_>>());
}

#[test]
fn a_folder_holds_the_same_data_in_both_formats() {
    let scratch = Scratch::new();
    let corpus = project("corpus/crt");
    for format in ["lua", "json"] {
        assert_eq!(scratch.run(&["convert", corpus.to_str().unwrap(), "-o", format, "--format", format]).code, 0);
    }
    let is_data = |name: &String| name.ends_with(".json") && name != "report.json" && !name.starts_with(".shaderfx");
    let pairs = scratch.tree("json").into_keys().filter(is_data).map(|name| {
        let lua = scratch.read(&format!("lua/{}", name.replace(".json", ".lua"))).replace(".lua\"", ".json\"");
        (lua.into_bytes(), scratch.json(&format!("json/{name}")))
    });
    assert_same(&pairs.collect::<Vec<_>>());
}

#[test]
fn any_text_is_parsed_as_it_was_written() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let table = BTreeMap::from_iter((0..4).map(|_| (text(&mut random), (text(&mut random), random.f32()))));
        for format in Format::ALL {
            assert_eq!(format.parse_document::<BTreeMap<_, _>>(&format.serialize_document(&table)).unwrap(), table);
        }
    }
}

#[test]
fn every_data_file_reads_back_as_its_type() {
    fn rewrite<T: Serialize + DeserializeOwned>(format: Format, text: &[u8]) -> Vec<u8> {
        format.serialize_document(&format.parse_document::<T>(text).unwrap())
    }
    for format in Format::ALL {
        let scratch = Scratch::new();
        scratch.expect(
            0,
            &format!("convert {} -o out --dialect es100 --format {}", project("corpus").display(), format.extension()),
        );
        let mut directories = BTreeSet::new();
        for (name, text) in scratch.tree("out").into_iter().filter(|(name, _)| name.ends_with(format.extension())) {
            let directory = name.split(['/', '.']).next().unwrap().to_owned();
            let rewritten = match &*directory {
                "es100" if name.starts_with("es100/blocks/") => rewrite::<BlockArtifact>(format, &text),
                "es100" => rewrite::<GraphArtifact>(format, &text),
                "index" => rewrite::<Index>(format, &text),
                "parameters" => rewrite::<ParameterList>(format, &text),
                "plans" => rewrite::<PlanFile>(format, &text),
                "programs" => rewrite::<ProgramFile>(format, &text),
                _ => continue,
            };
            assert!(rewritten == text, "{name}");
            directories.insert(directory);
        }
        assert_eq!(directories.len(), 5);
    }
}
