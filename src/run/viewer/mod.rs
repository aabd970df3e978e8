//! The window of `shaderfx view`: a LÖVE game, and the messages that pass between it and the command.
//!
//! The game prints each request as a line of JSON, and polls for numbered files that hold the replies.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::Sender;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::dialect::Dialect;
use crate::base::disk::{self, Survives};
use crate::run::{Game, Love, Mode, is_sound, read_picture, test_card};

const MODULES: [(&str, &str); 9] = [
    ("host.lua", include_str!("host.lua")),
    ("list.lua", include_str!("list.lua")),
    ("parameters.lua", include_str!("parameters.lua")),
    ("scroll.lua", include_str!("scroll.lua")),
    ("slot.lua", include_str!("slot.lua")),
    ("speaker.lua", include_str!("speaker.lua")),
    ("stage.lua", include_str!("stage.lua")),
    ("timing.lua", Game::TIMING),
    ("ui.lua", include_str!("ui.lua")),
];

/// Presets are named by their path from the root.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Request {
    /// With no preset, the slot is empty.
    Show {
        slot: u8,
        preset: Option<String>,
    },
    /// Several presets are joined.
    Save {
        presets: Vec<String>,
        values: Vec<(String, f32)>,
    },
    /// From the command itself: a file may have changed.
    #[serde(skip)]
    Look,
    Quit,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Reply<'a> {
    Presets {
        presets: Vec<&'a str>,
    },
    /// The preset is in the output folder as `name`, unless there is a problem.
    Built {
        slot: u8,
        preset: &'a str,
        name: &'a str,
        problem: Option<String>,
    },
    Note {
        text: &'a str,
        is_error: bool,
    },
}

pub struct Window {
    child: Child,
    game: Game,
    replies: usize,
}

impl Window {
    /// `media` may have a picture, in place of the test card, and a sound. The last request is [`Request::Quit`].
    pub fn open(love: &Love, dialect: Dialect, media: &[PathBuf], requests: Sender<Request>) -> Result<Self> {
        let game = Game::new(include_str!("main.lua"))?;
        MODULES.iter().try_for_each(|(name, text)| game.write(name, text))?;
        game.add_showcase()?;
        let sound = media.iter().find(|file| is_sound(file)).map(|file| game.add_sound(file)).transpose()?;
        let image = media.iter().find(|file| !is_sound(file));
        let frames = match image {
            Some(image) => {
                let copy = game.path().join("image.png");
                read_picture(image)?.save(&copy)?;
                vec![copy]
            }
            None => test_card::save(game.path(), test_card::FRAMES)?,
        };
        let frames: Vec<_> = frames.iter().flat_map(|path| path.file_name()?.to_str()).collect();
        let settings = json!({ "dialect": dialect, "frames": frames, "has_image": image.is_some(), "sound": sound });
        game.write_data("settings.lua", &settings)?;

        let mut command = love.command(game.path(), Mode::of_dialect(dialect));
        let mut child = command.stdout(Stdio::piped()).spawn().context("cannot start LÖVE")?;
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n').map_while(Result::ok);
        std::thread::spawn(move || {
            // Drivers print too.
            let asked = lines.filter_map(|line| serde_json::from_slice(&line).ok());
            asked.chain([Request::Quit]).try_for_each(|request| requests.send(request))
        });
        Ok(Self { child, game, replies: 0 })
    }

    /// Where the game loads presets from.
    pub fn output_folder(&self) -> PathBuf {
        self.game.path().join("out")
    }

    pub fn reply(&mut self, reply: &Reply) -> Result<()> {
        self.replies += 1;
        let folder = self.game.path();
        let path = folder.join(format!("reply-{}.lua", self.replies));
        Ok(disk::write_whole(&path, &Game::data_module(reply), folder, Survives::Kill)?)
    }

    /// After [`Request::Quit`]. Fails if the game did.
    pub fn close(mut self) -> Result<()> {
        let status = self.child.wait()?;
        ensure!(status.success(), "the viewer stopped ({status})");
        Ok(())
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
