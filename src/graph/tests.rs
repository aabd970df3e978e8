//! The graph passes, the verifier and the planner, on graphs with empty programs.

use std::sync::Arc;

use super::plan::{Feature, SamplerState, SizeRelation};
use super::*;
use crate::artifact::PlanFile;
use crate::base::dialect::Dialect;
use crate::base::format::Format;
use crate::base::hash::Hash;
use crate::model::*;

const LINEAR: Sampling = Sampling { filter: Filter::Linear, wrap_mode: WrapMode::ClampToBorder, mip_filter: None };
const MIPMAPPED: Sampling = Sampling { mip_filter: Some(Filter::Linear), ..LINEAR };

fn bind(kind: TextureKind, index: usize, sampling: Sampling) -> Binding {
    Binding { texture: Texture::new(kind, index), sampling }
}

/// Its samplers are named by their indices.
fn create_program(bindings: &[Binding], edit: impl FnOnce(&mut Program)) -> BoundProgram {
    let create_sampler = |index: usize| Sampler {
        name: index.to_string(),
        uniform: String::new(),
        state: Some(String::new()),
        atlas: false,
        texels: false,
        plane: None,
    };
    let mut program = Program {
        vertex: String::new(),
        fragment: String::new(),
        uniforms: Vec::new(),
        samplers: (0..bindings.len()).map(create_sampler).collect(),
        switches: Switch::ALL.into(),
        needs: ProgramNeeds::default(),
        constants: 0,
        shortcuts: ProgramProperties::default(),
    };
    edit(&mut program);
    let compiled = Compiled {
        hash: Hash::of_value(&program),
        program,
        work: Work::default(),
        can_discard: false,
        mismatches: Vec::new(),
        vertex_instruction_count: 0,
        draws_whole_quad: false,
        beyond_appendix_a: None,
        fallbacks: Vec::new(),
        channel_uses: Vec::new(),
        plane_output_count: 0,
        alpha: AlphaUse::default(),
    };
    BoundProgram { compiled: Arc::new(compiled), bindings: bindings.into(), sizes: Vec::new() }
}

/// As [`link`] leaves it.
fn create_graph(programs: impl IntoIterator<Item = BoundProgram>) -> RenderGraph {
    let create_pass = |(source_index, usual)| RenderPass {
        source_index,
        usual,
        fallbacks: Vec::new(),
        planes: Vec::new(),
        draw: Draw::Quad,
        blend: Blend::Replace,
        alias: None,
        format: TargetFormat::Rgba8,
        scale_x: Scale::VIEWPORT,
        scale_y: Scale::VIEWPORT,
        table: None,
        is_stretch: false,
        fused_writer: None,
        is_scene: false,
        frame_count_mod: 0,
        mipmaps: true,
        feedback: true,
        is_opaque: false,
    };
    let passes = programs.into_iter().enumerate().map(create_pass).collect();
    RenderGraph { kind: AssetKind::Preset, dialect: Dialect::Es100, passes, lookups: vec![0, 1, 2], history: 3 }
}

fn run_passes(mut graph: RenderGraph) -> RenderGraph {
    passes::run_all(&mut graph, |_, _| {}).unwrap();
    graph
}

fn read_only(bindings: &[Binding]) -> BoundProgram {
    create_program(bindings, |_| {})
}

#[test]
fn the_graph_passes_keep_only_what_is_read() {
    use TextureKind::*;
    let graph = run_passes(create_graph([
        read_only(&[bind(History, 2, LINEAR), bind(Lookup, 2, LINEAR)]),
        read_only(&[bind(Output, 0, MIPMAPPED), bind(Feedback, 1, LINEAR), bind(Lookup, 0, LINEAR)]),
        read_only(&[bind(Output, 1, LINEAR), bind(Lookup, 2, LINEAR)]),
    ]));
    assert_eq!((graph.history, &graph.lookups[..]), (2, &[2, 0][..]));
    assert_eq!(graph.passes[2].usual.bindings[1].texture.index, 0);
    let flags = Vec::from_iter(graph.passes.iter().map(|pass| [pass.mipmaps, pass.feedback, pass.is_opaque]));
    assert_eq!(flags, [[true, false, false], [false, true, false], [false, false, true]]);
}

#[test]
fn alpha_is_opaque_back_through_copies_unless_the_asset_keeps_it() {
    let copy = |index| create_program(&[bind(TextureKind::Output, index, LINEAR)], |own| own.shortcuts.copies = true);
    let graph = create_graph([read_only(&[]), read_only(&[bind(TextureKind::Output, 0, LINEAR)]), copy(1), copy(2)]);
    let list_flags = |graph| {
        let plan = planner::create_plan(&run_passes(graph));
        Vec::from_iter(plan.passes.iter().map(|pass| [pass.opaque, pass.copies]))
    };
    assert_eq!(list_flags(graph.clone()), [[false, false], [true, false], [true, true], [true, true]]);
    assert_eq!(list_flags(RenderGraph { kind: AssetKind::Visualiser, ..graph }), [[false, false]; 4]);
}

#[test]
fn the_verifier_names_the_pass_and_the_problem() {
    use TextureKind::*;
    let cases = [
        (bind(Output, 1, LINEAR), "pass 1 samples PassOutput 1 before it is drawn"),
        (bind(Output, 0, MIPMAPPED), "pass 1 samples mip levels of PassOutput 0, which has none"),
        (bind(Feedback, 0, LINEAR), "pass 1 uses PassFeedback 0, which the graph does not have"),
        (bind(History, 4, LINEAR), "pass 1 uses OriginalHistory 4, which the graph does not have"),
        (bind(Lookup, 3, LINEAR), "pass 1 uses User 3, which the graph does not have"),
    ];
    for (binding, expected) in cases {
        let mut graph = create_graph([read_only(&[]), read_only(&[binding])]);
        (graph.passes[0].mipmaps, graph.passes[0].feedback) = (false, false);
        assert_eq!(graph.verify(), Err(expected.into()));
    }
}

#[test]
fn a_sampler_at_its_own_pixel_gets_cheaper_states() {
    let list_states = |bindings: &[Binding], stretch| {
        let program = create_program(bindings, |program| program.shortcuts.own_pixel = [("0".into(), stretch)].into());
        let states = planner::create_plan(&create_graph([program])).passes[0].variants[0].bindings[0].states.clone();
        let describe = |state: SamplerState| (state.filter, state.wrap_mode, state.source_size, state.max_side);
        Vec::from_iter(states.into_iter().map(describe))
    };
    use {Filter::*, SizeRelation::*, WrapMode::*};
    let [linear, nearest] = [Linear, Nearest].map(|filter| bind(TextureKind::Input, 0, Sampling { filter, ..LINEAR }));
    let general = (Linear, ClampToBorder, None, None);
    assert_eq!(
        list_states(&[linear], 1.0),
        [(Nearest, ClampToEdge, Some(Equal), None), (Linear, ClampToEdge, Some(AtLeast), None), general]
    );
    assert_eq!(list_states(&[linear], 1.0001), [general]);
    assert_eq!(list_states(&[linear, linear], 1.0), [general]);
    assert_eq!(list_states(&[nearest], 1.0001)[1], (Nearest, ClampToEdge, None, Some(2_499)));
}

#[test]
fn a_second_state_of_one_texture_is_a_conflict() {
    let nearest = Sampling { filter: Filter::Nearest, ..LINEAR };
    let bindings = [LINEAR, nearest, LINEAR].map(|sampling| bind(TextureKind::Input, 0, sampling));
    let plan = planner::create_plan(&create_graph([read_only(&bindings)]));
    assert_eq!(
        Vec::from_iter(plan.passes[0].variants[0].bindings.iter().map(|own| own.conflicts)),
        [false, true, false]
    );
}

#[test]
fn srgb_is_stored_encoded_only_where_every_reader_can_decode_it() {
    let find_encoded = |sampling, has_atlas_fallback: bool| {
        let bindings = [bind(TextureKind::Output, 0, sampling)];
        let reader = create_program(&bindings, |program| program.needs.appendix_a = Some(false));
        let mut graph = create_graph([read_only(&[]), reader]);
        graph.passes[0].format = TargetFormat::Srgba8;
        let fallback = has_atlas_fallback.then(|| create_program(&bindings, |own| own.samplers[0].atlas = true));
        graph.passes[1].fallbacks.extend(fallback);
        let plan = planner::create_plan(&run_passes(graph));
        let storages = &plan.storages[plan.resources[1].storages[&TargetFormat::Srgba8]];
        storages.iter().find(|storage| storage.encoded).map(|storage| Vec::from_iter(storage.requires.features.clone()))
    };
    assert_eq!(find_encoded(LINEAR, false), Some(vec![]));
    assert_eq!(find_encoded(LINEAR, true), Some(vec![Feature::DynamicCode]));
    assert_eq!(find_encoded(MIPMAPPED, false), None);
}

fn create_random_graph(random: &mut fastrand::Rng) -> RenderGraph {
    let pass_count = random.usize(1..7);
    let mut create_binding = |reader: usize| {
        let (kind, index) = match *random.choice(TextureKind::ALL).unwrap() {
            TextureKind::Output if reader > 0 => (TextureKind::Output, random.usize(..reader)),
            TextureKind::Input | TextureKind::Output => (TextureKind::Input, 0),
            TextureKind::Feedback => (TextureKind::Feedback, random.usize(..pass_count)),
            TextureKind::History => (TextureKind::History, random.usize(1..=3)),
            other => (other, random.usize(..3)),
        };
        let (filter, wrap_mode) = (*random.choice(Filter::ALL).unwrap(), *random.choice(WrapMode::ALL).unwrap());
        bind(kind, index, Sampling { filter, wrap_mode, mip_filter: (random.u8(..4) == 0).then_some(filter) })
    };
    let mut graph = create_graph((0..pass_count).map(|reader| read_only(&[(); 3].map(|()| create_binding(reader)))));
    graph.passes.iter_mut().for_each(|pass| pass.format = *random.choice(TargetFormat::ALL).unwrap());
    graph
}

#[test]
fn a_random_graph_gives_a_complete_plan_that_reads_back() {
    let mut random = fastrand::Rng::with_seed(28);
    for _ in 0..300 {
        let source = create_random_graph(&mut random);
        let graph = run_passes(source.clone());
        let plan = planner::create_plan(&graph);
        let context = format!("after link:\n{source}after the graph passes:\n{graph}");
        for (reader, (pass, planned)) in graph.passes.iter().zip(&plan.passes).enumerate() {
            let source_bindings = &source.passes[pass.source_index].usual.bindings;
            for (Binding { texture, sampling }, binding) in source_bindings.iter().zip(&planned.variants[0].bindings) {
                let resource = &plan.resources[binding.texture.resource];
                let index = match texture.kind {
                    TextureKind::Lookup => graph.lookups[resource.index],
                    TextureKind::History => binding.texture.age,
                    TextureKind::Output | TextureKind::Feedback => graph.passes[resource.index].source_index,
                    TextureKind::Input | TextureKind::Game => resource.index,
                };
                assert_eq!(index, texture.index, "{context}");
                assert!(binding.texture.age <= resource.history, "{context}");
                assert!(texture.kind != TextureKind::Output || resource.readers.contains(&reader), "{context}");
                let mut storages = resource.storages.values().flat_map(|&index| &plan.storages[index]);
                assert!(sampling.filter == Filter::Nearest || storages.all(|own| own.requires.filtered), "{context}");
            }
        }
        for format in Format::ALL {
            let (_, text) = PlanFile::serialize_plan(&plan, format);
            assert_eq!(*format.parse_document::<PlanFile>(&text).unwrap().plan, plan);
        }
    }
}

#[test]
fn a_pass_runs_again_at_the_highest_rate_of_what_it_reads() {
    use TextureKind::*;
    use plan::UpdateRate as Rate;
    let with_uniform = |semantic| {
        let uniform = Uniform { name: "name[0]".into(), semantic, vector: String::new(), offset: 0, count: 1 };
        create_program(&[], |program| program.uniforms.push(uniform))
    };
    let (programs, expected): (Vec<_>, Vec<_>) = [
        (read_only(&[bind(Lookup, 0, LINEAR)]), Rate::Settings),
        (read_only(&[bind(Output, 0, LINEAR)]), Rate::Settings),
        (read_only(&[bind(Output, 1, LINEAR), bind(Input, 0, LINEAR)]), Rate::Input),
        (with_uniform(Semantic::Parameter), Rate::Settings),
        (with_uniform(Semantic::FrameCount), Rate::Frame),
        (with_uniform(Semantic::Input), Rate::Frame),
        (read_only(&[bind(Output, 2, LINEAR), bind(Output, 4, LINEAR)]), Rate::Frame),
        (read_only(&[bind(History, 1, LINEAR)]), Rate::Frame),
        (read_only(&[bind(Game, 0, LINEAR)]), Rate::Frame),
        (read_only(&[]), Rate::Frame),
        (read_only(&[bind(Feedback, 9, LINEAR)]), Rate::Frame),
        (read_only(&[]), Rate::Input),
    ]
    .into_iter()
    .unzip();
    let plan = planner::create_plan(&run_passes(create_graph(programs)));
    assert_eq!(Vec::from_iter(plan.passes.iter().map(|pass| pass.update_rate)), expected);
}
