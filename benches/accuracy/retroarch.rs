//! Draws presets in RetroArch 1.22's Vulkan driver under Xvfb. `frames_core.c` supplies the input frames.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use shaderfx::harness::{Hash, Outcome, Scene, Size, Xvfb};
use tempfile::TempDir;

use crate::flatten::Flat;
use crate::process::run_with_timeout;
use crate::store::{Drawn, Store, scene_key};

/// Everything that uses the network, or draws over the picture.
const DISABLED_SETTINGS: &str = "
    network_cmd_enable network_remote_enable network_on_demand_thumbnails stdin_cmd_enable netplay_public_announce
    netplay_nat_traversal netplay_use_mitm_server cheevos_enable discord_allow cloud_sync_enable ai_service_enable
    menu_show_online_updater menu_show_core_updater gamemode_enable suspend_screensaver_enable desktop_menu_enable
    ui_companion_start_on_boot audio_enable microphone_enable input_overlay_enable input_autodetect_enable
    video_font_enable menu_enable_widgets menu_show_load_content_animation video_threaded video_smooth
    video_scale_integer video_crop_overscan pause_nonactive config_save_on_exit history_list_enable auto_shaders_enable";
const NULL_DRIVERS: &str = "audio microphone input_joypad camera location midi wifi bluetooth cloud_sync";
/// After logging one of these, RetroArch draws without the preset and exits with status 0.
const LOAD_FAILURES: [&str; 4] =
    ["Failed to create preset", "Failed to load filter", "alling back to stock", "Loading stock shader"];
/// `ASPECT_RATIO_FULL`: the viewport is the whole screen.
const FULL_ASPECT_INDEX: &str = "24";
/// The screenshot itself draws the last frames.
const SCREENSHOT_FRAME_COUNT: u32 = 2;

pub struct RetroArch<'a> {
    /// The program and its first arguments.
    command: Vec<String>,
    version: String,
    /// Has the compiled core.
    directory: TempDir,
    store: &'a Store,
}

impl<'a> RetroArch<'a> {
    pub fn new(command_line: &str, store: &'a Store) -> Result<Self> {
        let command: Vec<String> = command_line.split_whitespace().map(String::from).collect();
        let (program, arguments) = command.split_first().context("--retroarch is empty")?;
        let output = Command::new(program).args(arguments).arg("--version").output();
        let version = String::from_utf8_lossy_owned(output.with_context(|| format!("cannot run `{program}`"))?.stdout);
        let directory = tempfile::tempdir()?;
        let source = Path::new(crate::PROJECT).join("benches/accuracy/frames_core.c");
        let mut compiler = Command::new("cc");
        compiler.args(["-O1", "-shared", "-fPIC", "-o"]).arg(directory.path().join("core.so")).arg(source);
        ensure!(compiler.status().context("cannot run `cc`")?.success(), "frames_core.c did not compile");
        // RetroArch loads the filter plugins that are beside this file.
        fs::write(directory.path().join("frames.filt"), "filter = frames\n")?;
        Ok(Self { command, version, directory, store })
    }

    /// `flat` identifies the contents of `preset`, which RetroArch reads as it is.
    pub fn draw(&self, preset: &Path, flat: &Flat, scene: &Scene) -> Result<Drawn> {
        let driver = std::env::var("VK_DRIVER_FILES").ok();
        let key = Hash::of_value(&(&self.version, driver, flat.key, scene_key(scene)?));
        if self.store.get(key).is_none() {
            let scratch = tempfile::tempdir()?;
            match self.run(preset, scene, scratch.path())? {
                Ok(screenshot) => self.store.put(key, Ok(image::open(screenshot)?.into_rgb8()))?,
                Err(problem) => self.store.put(key, Err(problem))?,
            }
        }
        self.store.get(key).context("the stored picture is missing")
    }

    fn run(&self, preset: &Path, scene: &Scene, scratch: &Path) -> Result<Outcome<PathBuf>> {
        let &[size] = &scene.sizes[..] else { anyhow::bail!("RetroArch cannot be resized within a scene") };
        let [config, content, overrides, screenshot, log] =
            ["retroarch.cfg", "input.frames", "scene.slangp", "screenshot.png", "log"].map(|name| scratch.join(name));
        fs::write(&config, self.format_config(size))?;
        fs::write(&content, encode_frames(scene)?)?;
        let values = scene.values.iter().map(|(id, value)| format!("{id} = \"{value}\"\n"));
        fs::write(&overrides, format!("#reference \"{}\"\n{}", preset.display(), values.collect::<String>()))?;

        let server = Xvfb::start(size)?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).args(["--verbose", "--max-frames-ss"]);
        // The limit applies to the counter that the core sets to `first_frame`.
        command.arg(format!("--max-frames={}", scene.first_frame + scene.frames - SCREENSHOT_FRAME_COUNT));
        command.arg("--config").arg(config).arg("--libretro").arg(self.directory.path().join("core.so"));
        command.arg("--set-shader").arg(if scene.values.is_empty() { preset } else { &overrides });
        command.arg("--max-frames-ss-path").arg(&screenshot).arg(content);
        command.envs(["HOME", "XDG_CONFIG_HOME"].map(|name| (name, scratch))).env_remove("WAYLAND_DISPLAY");
        command.env("DISPLAY", &server.display).env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        let log_file = File::create(&log)?;
        let outcome = run_with_timeout(command.stdout(log_file.try_clone()?).stderr(log_file), self.store.time_limit)?;

        let log = String::from_utf8_lossy_owned(fs::read(log)?);
        let errors = || Vec::from_iter(log.lines().filter(|line| line.starts_with("[ERROR]")).take(3)).join("\n");
        Ok(match outcome {
            Err(problem) => Err(format!("{problem} {}", errors())),
            Ok(()) if LOAD_FAILURES.iter().any(|failure| log.contains(failure)) || !screenshot.exists() => {
                Err(format!("RetroArch refuses it: {}", errors()))
            }
            Ok(()) => Ok(screenshot),
        })
    }

    fn format_config(&self, size: Size) -> String {
        let filter = self.directory.path().join("frames.filt");
        let disabled = DISABLED_SETTINGS.split_whitespace().map(|key| (key.to_owned(), "false".to_owned()));
        let null_drivers = NULL_DRIVERS.split(' ').map(|name| (format!("{name}_driver"), "null".to_owned()));
        let others = [
            ("video_shader_enable", "true".to_owned()),
            ("video_gpu_screenshot", "true".to_owned()),
            ("video_fullscreen", "true".to_owned()),
            ("video_fullscreen_x", size.width.to_string()),
            ("video_fullscreen_y", size.height.to_string()),
            ("video_driver", "vulkan".to_owned()),
            ("menu_driver", "rgui".to_owned()),
            ("video_filter", filter.display().to_string()),
            ("aspect_ratio_index", FULL_ASPECT_INDEX.to_owned()),
        ];
        let settings = disabled.chain(null_drivers).chain(others.map(|(key, value)| (key.to_owned(), value)));
        settings.map(|(key, value)| format!("{key} = \"{value}\"\n")).collect()
    }
}

/// The content file that `frames_core.c` describes.
fn encode_frames(scene: &Scene) -> Result<Vec<u8>> {
    let images = scene.inputs.iter().map(|path| Ok(image::open(path)?.into_rgb8())).collect::<Result<Vec<_>>>()?;
    let header = [images[0].width(), images[0].height(), images.len() as u32, scene.first_frame];
    let pixels = images.iter().flat_map(|image| image.pixels());
    let pixels = pixels.map(|&image::Rgb([red, green, blue])| u32::from_be_bytes([255, red, green, blue]));
    Ok(header.into_iter().chain(pixels).flat_map(u32::to_ne_bytes).collect())
}
