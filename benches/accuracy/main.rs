//! Checks an output directory against real LÖVE, RetroArch and librashader. `docs/accuracy.md` has the method and the figures.

mod compare;
mod converted;
mod emulation;
mod flatten;
mod frame_time;
mod optimizer;
mod player;
mod process;
mod reference;
mod retroarch;
mod sampler_rules;
mod scenes;
mod store;
mod vertex_order;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, CommandFactory, Parser, Subcommand};
use globset::{Glob, GlobSetBuilder};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use shaderfx::Dialect;
use shaderfx::harness::Loader;
use shaderfx::harness::{Love, Mode, Scene, Size};

use crate::compare::Comparison;
use crate::converted::Converted;
use crate::flatten::Flat;
use crate::frame_time::FrameTimer;
use crate::player::Player;
use crate::reference::Reference;
use crate::retroarch::RetroArch;
use crate::scenes::Kind;
use crate::store::Store;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const SNAPSHOT_SIZE: Size = Size { width: 320, height: 288 };

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench accuracy --")]
struct Arguments {
    #[command(subcommand)]
    check: Option<Check>,
    /// Where pictures are kept between runs
    #[arg(long, global = true, default_value = "target/accuracy")]
    store: PathBuf,
    /// Seconds for one picture
    #[arg(long, global = true, default_value_t = 600)]
    time_limit: u64,
    /// The built librashader program that the subcommand runs [default: build benches/reference]
    #[arg(long, global = true)]
    renderer: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Check {
    /// Compare the player's pictures with RetroArch's
    #[command(name = "retroarch")]
    RetroArch {
        #[command(flatten)]
        selection: Selection,
        /// The directory that was converted
        pack: PathBuf,
        #[arg(long, value_enum, default_value = "plain")]
        scene: Kind,
        /// The command that starts RetroArch, split at spaces
        #[arg(long, default_value = "retroarch")]
        retroarch: String,
    },
    /// Compare the player's pictures with those of librashader's Vulkan runtime
    Librashader {
        #[command(flatten)]
        selection: Selection,
        /// The folder that was converted
        pack: PathBuf,
        #[arg(long, value_enum, default_value = "plain")]
        scene: Kind,
    },
    /// Compare the other dialects' pictures with those of glsl330
    Dialects {
        #[command(flatten)]
        selection: Selection,
        /// Start at frame 1000, which is past any intro
        #[arg(long)]
        late: bool,
    },
    /// Compare the pictures with those of another output folder, such as one from before a change
    Earlier {
        #[command(flatten)]
        selection: Selection,
        earlier: PathBuf,
    },
    /// Compare the pictures with those of an output directory that was converted with --no-optimize
    Optimizer {
        #[command(flatten)]
        selection: Selection,
        unoptimized: PathBuf,
        /// The directory that was converted
        pack: PathBuf,
        #[arg(long, value_enum, value_delimiter = ',', default_value = "plain,parameters,resize,odd")]
        scene: Vec<Kind>,
    },
    /// Time a frame in the player and in librashader's OpenGL runtime
    Time {
        #[command(flatten)]
        selection: Selection,
        /// The folder that was converted
        pack: PathBuf,
        #[arg(long, value_name = "WxH", default_value = "1280x720")]
        size: Size,
    },
    /// Time a frame with the formats of --without hidden, against one with them
    Emulation(Selection),
    /// Compile every program in LÖVE, in each mode that runs its dialect
    Compile(Selection),
    /// Draw snapshots/pictures again, with the reference renderer
    Snapshots {
        /// Presets of corpus/, such as crt/slot-mask
        #[arg(required = true)]
        names: Vec<String>,
    },
}

#[derive(Args)]
struct Selection {
    /// An output folder of `shaderfx convert`, in Lua format
    converted: PathBuf,
    /// Only presets whose name, which lacks `.slangp`, matches
    #[arg(long)]
    select: Vec<Glob>,
    #[arg(long)]
    exclude: Vec<Glob>,
    /// Only this many presets, chosen by a fixed seed. A larger sample holds every smaller one
    #[arg(long)]
    sample: Option<usize>,
    #[arg(long, value_enum, value_delimiter = ',', default_values_t = Dialect::ALL)]
    dialect: Vec<Dialect>,
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',', default_values_t = Mode::ALL)]
    mode: Vec<Mode>,
    /// Features and canvas formats to hide from the player, such as clampzero or srgba8
    #[arg(long, value_delimiter = ',')]
    without: Vec<String>,
}

impl Selection {
    fn names(&self, converted: &Converted) -> Result<Vec<String>> {
        let set = |globs: &[Glob]| {
            let mut builder = GlobSetBuilder::new();
            globs.iter().fold(&mut builder, |builder, glob| builder.add(glob.clone())).build()
        };
        let selected = set(&self.select)?;
        let excluded = set(&self.exclude)?;
        let is_chosen = |name: &&String| (selected.is_empty() || selected.is_match(name)) && !excluded.is_match(name);
        let mut names: Vec<_> = converted.names().filter(is_chosen).cloned().collect();
        if let Some(count) = self.sample {
            fastrand::Rng::with_seed(1).shuffle(&mut names);
            names.truncate(count);
            names.sort();
        }
        ensure!(!names.is_empty(), "no preset is selected");
        Ok(names)
    }

    fn compare<T>(&self, store: &Store, check: impl FnOnce(Comparison) -> Result<T>) -> Result<T> {
        let converted = Converted::open(&self.converted)?;
        let love = Love::headless()?;
        let runs = self.mode.iter().flat_map(|&mode| mode.dialects().iter().map(move |&dialect| (mode, dialect)));
        let runs = runs.filter(|(_, dialect)| self.dialect.contains(dialect)).collect();
        let player = Player { love: &love, converted: &converted, store };
        check(Comparison { player, names: self.names(&converted)?, runs, without: self.without.clone() })
    }
}

/// `example` is `reference` or `opengl`.
fn build_renderer(example: &str) -> Result<PathBuf> {
    let project = Path::new(PROJECT);
    let mut cargo = Command::new(env!("CARGO"));
    let target = project.join("target/reference");
    cargo
        .current_dir(project.join("benches/reference"))
        .args(["build", "--release", "--example", example, "--target-dir"])
        .arg(&target);
    ensure!(cargo.status()?.success(), "the reference renderer did not build");
    Ok(target.join("release/examples").join(example))
}

fn write_snapshot(name: &str, reference: &Reference) -> Result<()> {
    let flat = Flat::new(&Loader::default(), &Path::new(PROJECT).join(format!("corpus/{name}.slangp")))?;
    let scene = Scene { sizes: vec![SNAPSHOT_SIZE], ..Kind::Plain.scene(&[]) };
    let picture = image::open(reference.draw(&flat, &scene)?.map_err(|problem| anyhow!("{name}: {problem}"))?)?;
    let path = Path::new(PROJECT).join(format!("snapshots/pictures/{name}.png"));
    fs::create_dir_all(path.parent().context("the path has a folder")?)?;
    let encoder = PngEncoder::new_with_quality(fs::File::create(path)?, CompressionType::Best, FilterType::Adaptive);
    Ok(picture.write_with_encoder(encoder)?)
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let store = Store { folder: arguments.store, time_limit: Duration::from_secs(arguments.time_limit) };
    let find_renderer = |example: &str| arguments.renderer.clone().map_or_else(|| build_renderer(example), Ok);
    let reference = || anyhow::Ok(Reference { program: find_renderer("reference")?, store: &store });
    match arguments.check {
        None => Arguments::command().print_help()?,
        Some(Check::RetroArch { selection, pack, scene, retroarch }) => {
            let pack = fs::canonicalize(&pack).context("cannot open the pack")?;
            let retroarch = RetroArch::new(&retroarch, &store)?;
            selection.compare(&store, |comparison| comparison.with_retroarch(&pack, &retroarch, scene))?;
        }
        Some(Check::Librashader { selection, pack, scene }) => {
            let pack = fs::canonicalize(&pack).context("cannot open the pack")?;
            let reference = reference()?;
            selection.compare(&store, |comparison| comparison.with_reference(&pack, &reference, scene))?;
        }
        Some(Check::Dialects { selection, late }) => {
            selection
                .compare(&store, |comparison| comparison.with_glsl330(if late { Kind::Late } else { Kind::Plain }))?;
        }
        Some(Check::Earlier { selection, earlier }) => {
            selection.compare(&store, |comparison| comparison.with_earlier(&Converted::open(&earlier)?))?;
        }
        Some(Check::Optimizer { selection, unoptimized, pack, scene }) => {
            let unoptimized = Converted::open(&unoptimized)?;
            selection.compare(&store, |own| optimizer::compare_pictures(&own, &unoptimized, &pack, &scene))?;
        }
        Some(Check::Time { selection, pack, size }) => {
            let pack = fs::canonicalize(&pack).context("cannot open the pack")?;
            let names = selection.names(&Converted::open(&selection.converted)?)?;
            let (output_directory, peer_program) = (&selection.converted, &find_renderer("opengl")?);
            FrameTimer { output_directory, pack: &pack, peer_program, viewport: size, timeout: store.time_limit }
                .compare(&names)?;
        }
        Some(Check::Emulation(selection)) => selection.compare(&store, |own| emulation::compare_times(&own))?,
        Some(Check::Compile(selection)) => {
            if !selection.compare(&store, |comparison| comparison.compile())? {
                return Ok(ExitCode::FAILURE);
            }
        }
        Some(Check::Snapshots { names }) => {
            let reference = reference()?;
            names.iter().try_for_each(|name| write_snapshot(name, &reference))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
