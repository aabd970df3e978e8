//! The compiler and the LÖVE runtime select variants, evaluate sizes and run passes alike.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, from_value, json};
use shaderfx::Format;
use shaderfx::harness::{ExecutionPlan, Game, Love, Mode, PlanFile, evaluate_atlas_size};

use crate::{converted, project};

const LISTS: [&str; 4] = ["selections", "sizes", "atlases", "runs"];

fn read_fixtures() -> Vec<Value> {
    let paths = fs::read_dir(project("tests/conformance")).unwrap().map(|entry| entry.unwrap().path());
    let texts =
        paths.filter(|path| path.extension().is_some_and(|own| own == "json")).map(|path| fs::read(path).unwrap());
    let fixtures: Vec<Value> = texts.map(|text| serde_json::from_slice(&text).unwrap()).collect();
    assert!(LISTS.iter().all(|list| fixtures.iter().any(|fixture| fixture[list][0].is_object())));
    fixtures
}

fn evaluate_in_rust(plan: &ExecutionPlan, list: &str, case: &Value) -> Value {
    match list {
        "selections" => {
            let powers_of_two = from_value(case["power_of_two_resources"].clone()).unwrap();
            let selection = plan.select_variants(&from_value(case["device"].clone()).unwrap(), &powers_of_two);
            match selection.unmet.first() {
                Some((pass_index, _)) => json!({"failing_pass": pass_index}),
                None => {
                    json!({"programs": selection.programs, "borders": selection.borders, "storages": selection.storages})
                }
            }
        }
        "sizes" => json!(plan.evaluate_sizes(from_value(case["screen"].clone()).unwrap())),
        "atlases" => json!(evaluate_atlas_size(from_value(case["size"].clone()).unwrap(), case["levels"] == true)),
        _ => {
            let unsampled: BTreeSet<(usize, usize)> = from_value(case["unsampled"].clone()).unwrap();
            json!(plan.find_running_passes(|pass, resource| !unsampled.contains(&(pass, resource))))
        }
    }
}

fn iterate_cases(fixture: &Value) -> impl Iterator<Item = (&'static str, &Value)> {
    LISTS.into_iter().flat_map(|list| fixture[list].as_array().into_iter().flatten().map(move |case| (list, case)))
}

#[track_caller]
fn assert_lua_conforms(fixtures: &[Value]) {
    let game = Game::new(include_str!("lua/conformance.lua")).unwrap();
    game.add("player", &converted().join("player")).unwrap();
    for (index, fixture) in fixtures.iter().enumerate() {
        game.write_data(&format!("fixture{index}.lua"), fixture).unwrap();
    }
    let printed = Love::headless().unwrap().run(game.path(), Mode::Gl3).unwrap();
    let cases = Vec::from_iter(fixtures.iter().flat_map(iterate_cases));
    assert_eq!(printed.lines().count(), cases.len());
    for (line, (_, case)) in printed.lines().zip(cases) {
        assert_eq!(serde_json::from_str::<Value>(line).unwrap(), case["expected"], "{case}");
    }
}

#[test]
fn the_compiler_conforms() {
    for fixture in read_fixtures() {
        let plan = from_value(fixture["plan"].clone()).unwrap();
        for (list, case) in iterate_cases(&fixture) {
            assert_eq!(evaluate_in_rust(&plan, list, case), case["expected"], "{}", case["name"]);
        }
    }
}

#[test]
fn the_love_runtime_conforms() {
    assert_lua_conforms(&read_fixtures());
}

fn create_random_cases(random: &mut fastrand::Rng, resource_count: usize) -> [Value; 4] {
    let mut choose = |names: &str| Vec::from_iter(names.split(' ').filter(|_| random.u8(..4) > 0).map(String::from));
    let formats = "r8 rg8 rgba8 srgba8 rgb10a2 r16f rg16f rgba16f r32f rg32f rgba32f";
    let mut device = json!({
        "formats": choose(formats),
        "filterable_formats": choose(formats),
        "features": choose("derivatives dynamic_code border_wrap full_npot srgb_mipmaps"),
    });
    device["limits"] = json!({"fragment_vectors": random.u32(1..16), "varyings": random.u32(1..8)});
    let powers_of_two = Vec::from_iter((0..resource_count).filter(|_| random.bool()));
    let unsampled =
        Vec::from_iter((0..resource_count.pow(2) / 2).map(|_| [(); 2].map(|()| random.usize(..resource_count))));
    let [input, viewport] = [700, 4_000].map(|limit| [(); 2].map(|()| random.u32(1..limit)));
    [
        json!({"device": device, "power_of_two_resources": powers_of_two}),
        json!({"screen": {"input": input, "viewport": viewport}}),
        json!({"size": viewport, "levels": random.bool()}),
        json!({"unsampled": unsampled}),
    ]
}

#[test]
fn both_agree_on_the_plans_of_the_corpus_with_random_devices() {
    let mut random = fastrand::Rng::with_seed(28);
    let paths =
        BTreeSet::from_iter(fs::read_dir(converted().join("plans")).unwrap().map(|entry| entry.unwrap().path()));
    let mut fixtures = Vec::new();
    for path in paths {
        let PlanFile { plan, .. } = Format::Lua.parse_document(&fs::read(path).unwrap()).unwrap();
        let mut fixture = json!({"plan": plan, "selections": [], "sizes": [], "atlases": [], "runs": []});
        for _ in 0..8 {
            for (list, mut case) in LISTS.into_iter().zip(create_random_cases(&mut random, plan.resources.len())) {
                case["expected"] = evaluate_in_rust(&plan, list, &case);
                fixture[list].as_array_mut().unwrap().push(case);
            }
        }
        fixtures.push(fixture);
    }
    let failures =
        fixtures.iter().flat_map(iterate_cases).filter(|(_, case)| case["expected"]["failing_pass"].is_number());
    assert!((fixtures.len()..7 * fixtures.len()).contains(&failures.count()));
    assert_lua_conforms(&fixtures);
}
