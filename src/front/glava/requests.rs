//! The `#request` lines: settings of the whole module, and what each pass binds.

use std::str::FromStr;

use crate::base::diagnostic::{Place, Result};
use crate::base::near::{did_you_mean, nearest};
use crate::base::{Code, limits};
use crate::model::{Audio, Parameter, Stream};

/// About the window, the sound card or GLava's own speed.
#[rustfmt::skip]
const IGNORED: [&str; 23] = [
    "mod", "setfloating", "setdecorated", "setfocused", "setmaximized", "setfullscreencheck", "setversion",
    "setgeometry", "addxwinstate", "setsource", "setclickthrough", "setforcegeometry", "setforceraised", "setxwintype",
    "setswap", "setframerate", "setprintframes", "settitle", "setaccelfft", "setinterpolate", "settesteval",
    // These two serve only the transform `smooth`, which is refused.
    "setsmooth", "setsmoothratio",
];
#[rustfmt::skip]
const HONOURED: [&str; 22] = [
    "setopacity", "setmirror", "setbg", "setbgf", "setbufsize", "setbufscale", "setsamplerate", "setsamplesize",
    "setavgframes", "setavgwindow", "setgravitystep", "setsmoothpass", "setsmoothfactor", "setfftscale",
    "setfftcutoff", "timecycle", "nativeonly", "uniform", "transform", "property", "feed", "setshaderversion",
];
/// `setsamplesize` counts the bytes of 16-bit stereo.
const BYTES_OF_A_SAMPLE: u32 = 4;
const STEPS_OF_A_SLIDER: f32 = 100.0;

#[derive(Clone)]
pub struct Settings {
    /// Passes replace their target, and end premultiplied. Otherwise they blend by their alpha.
    pub is_native: bool,
    pub is_mirrored: bool,
    pub background: [f32; 4],
    pub averaged: u32,
    pub has_window: bool,
    pub has_smooth_pass: bool,
    pub smooth_factor: f32,
    pub version: u32,
    buffer_size: u32,
    buffer_scale: u32,
    rate: u32,
    sample_bytes: u32,
    gravity: f32,
    fft_scale: f32,
    fft_cutoff: f32,
    time_cycle: f32,
    /// The last request about sizes and rates.
    sized_at: Option<Place>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            is_native: true,
            is_mirrored: false,
            background: [0.0; 4],
            averaged: 5,
            has_window: true,
            has_smooth_pass: true,
            smooth_factor: 0.025,
            version: 330,
            buffer_size: 4_096,
            buffer_scale: 1,
            rate: 22_050,
            sample_bytes: 1_024,
            gravity: 4.2,
            fft_scale: 10.2,
            fft_cutoff: 0.3,
            time_cycle: 60.0,
            sized_at: None,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Source {
    Screen,
    AudioSize,
    /// With `None`, the pass asks for no transform.
    Audio {
        channel: u32,
        stream: Option<Stream>,
    },
    Previous,
    Time,
    History,
    Property(Parameter),
    Clock,
}

#[derive(Clone)]
pub struct Bound {
    pub name: String,
    pub source: Source,
    pub place: Place,
}

/// Those of one pass.
#[derive(Default)]
pub struct Bindings {
    pub uniforms: Vec<Bound>,
    pub is_native_only: bool,
}

impl Bindings {
    pub fn has_audio(&self) -> bool {
        self.uniforms.iter().any(|bound| matches!(bound.source, Source::Audio { .. }))
    }
}

/// The words of a directive after its own. Quotes are optional.
pub fn arguments(text: &str) -> Vec<&str> {
    let parts = text.split('"').enumerate();
    parts
        .flat_map(|(number, part)| if number % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

/// Three or four pairs of hex digits. Alpha is 1 unless it is given.
pub fn colour(digits: &str) -> Option<[f32; 4]> {
    let bits =
        u32::from_str_radix(digits, 16).ok().filter(|_| [6, 8].contains(&digits.len()) && !digits.starts_with('+'))?;
    let bits = if digits.len() == 6 { bits << 8 | 0xff } else { bits };
    Some(bits.to_be_bytes().map(|byte| f32::from(byte) / 255.0))
}

pub struct Request<'a> {
    pub words: Vec<&'a str>,
    pub place: &'a Place,
}

impl Request<'_> {
    fn wrong<T>(&self, expected: &str) -> Result<T> {
        Err(self.place.error(Code::BadRequest, format!("`{}` takes {expected}", self.words[0])))
    }

    fn word(&self, position: usize, expected: &str) -> Result<&str> {
        self.words.get(position).copied().map_or_else(|| self.wrong(expected), Ok)
    }

    fn parsed<T: FromStr>(&self, position: usize, expected: &str, is_valid: impl Fn(&T) -> bool) -> Result<T> {
        let text = self.word(position, expected)?.trim_end_matches(['f', 'F', ';']);
        text.parse().ok().filter(is_valid).map_or_else(|| self.wrong(expected), Ok)
    }

    fn number(&self, position: usize) -> Result<f32> {
        self.parsed(position, "a number there", |number: &f32| number.is_finite())
    }

    fn count(&self, most: u32) -> Result<u32> {
        self.parsed(1, &format!("a whole number from 1 to {most}"), |count| (1..=most).contains(count))
    }

    fn switch(&self) -> Result<bool> {
        match self.words.get(1).copied() {
            Some("true" | "t" | "1") => Ok(true),
            Some("false" | "f" | "0") => Ok(false),
            _ => self.wrong("`true` or `false`"),
        }
    }

    pub fn apply(&self, settings: &mut Settings, bindings: &mut Bindings) -> Result<()> {
        let Some(&name) = self.words.first() else { return Ok(()) };
        match name {
            "setopacity" => match self.words.get(1).copied() {
                Some(kind @ ("native" | "xroot" | "none")) => settings.is_native = kind == "native",
                _ => return self.wrong("`native`, `xroot` or `none`"),
            },
            "setbg" => {
                let digits = self.word(1, "a colour")?.trim_start_matches("0x").trim_start_matches("0X");
                let Some(given) = colour(digits) else { return self.wrong("a colour, as RRGGBB or RRGGBBAA") };
                let channels = digits.len() / 2;
                settings.background[..channels].copy_from_slice(&given[..channels]);
            }
            "setbgf" => settings.background = [self.number(1)?, self.number(2)?, self.number(3)?, self.number(4)?],
            "setmirror" => settings.is_mirrored = self.switch()?,
            "setshaderversion" => settings.version = self.count(460)?.max(Settings::default().version),
            "setbufsize" => settings.buffer_size = self.count(u32::MAX)?,
            "setbufscale" => settings.buffer_scale = self.count(u32::MAX)?,
            "setsamplerate" => settings.rate = self.count(384_000)?,
            "setsamplesize" => settings.sample_bytes = self.count(u32::MAX)?,
            "setavgframes" => settings.averaged = self.count(limits::AVERAGED_UPDATES)?,
            "setavgwindow" => settings.has_window = self.switch()?,
            "setgravitystep" => settings.gravity = self.number(1)?,
            "setsmoothpass" => settings.has_smooth_pass = self.switch()?,
            "setsmoothfactor" => settings.smooth_factor = self.number(1)?,
            "setfftscale" => settings.fft_scale = self.number(1)?,
            "setfftcutoff" => settings.fft_cutoff = self.number(1)?,
            "timecycle" => settings.time_cycle = self.number(1)?,
            "nativeonly" => bindings.is_native_only = self.switch()?,
            "uniform" => self.bind(bindings, self.word(2, "a role and a name")?, self.role()?),
            "transform" => self.transform(bindings)?,
            "property" => self.bind(bindings, self.word(1, "a name")?, self.property()?),
            "feed" if self.words.get(2) == Some(&"clock") => self.bind(bindings, self.words[1], Source::Clock),
            "feed" => return self.wrong("a name and `clock`"),
            _ if IGNORED.contains(&name) => {}
            _ => {
                let near = did_you_mean(nearest(name, HONOURED.into_iter().chain(IGNORED)));
                return Err(self.place.error(Code::BadRequest, format!("GLava has no request `{name}`{near}")));
            }
        }
        if ["setbufsize", "setbufscale", "setsamplerate", "setsamplesize"].contains(&name) {
            settings.sized_at = Some(self.place.clone());
        }
        Ok(())
    }

    /// A feed outranks the property that it fills.
    fn bind(&self, bindings: &mut Bindings, name: &str, source: Source) {
        bindings.uniforms.retain(|bound| bound.name != name || bound.source == Source::Clock);
        if bindings.uniforms.iter().all(|bound| bound.name != name) {
            bindings.uniforms.push(Bound { name: name.into(), source, place: self.place.clone() });
        }
    }

    fn role(&self) -> Result<Source> {
        Ok(match self.words[1] {
            "screen" => Source::Screen,
            "audio_sz" => Source::AudioSize,
            "audio_l" => Source::Audio { channel: 0, stream: None },
            "audio_r" => Source::Audio { channel: 1, stream: None },
            "prev" => Source::Previous,
            "time" => Source::Time,
            "history" => Source::History,
            _ => return self.wrong("the role `screen`, `audio_sz`, `audio_l`, `audio_r`, `prev`, `time` or `history`"),
        })
    }

    fn transform(&self, bindings: &mut Bindings) -> Result<()> {
        let transform = self.word(2, "the name of a uniform, and a transform")?;
        let bound = bindings.uniforms.iter_mut().find(|bound| bound.name == self.words[1]);
        let Some(Bound { source: Source::Audio { channel, stream }, .. }) = bound else {
            return self.wrong("the name that an earlier request gave to `audio_l` or `audio_r`");
        };
        let stream = stream.get_or_insert(Stream { channel: *channel, shifted: false, spectrum: false });
        let unsupported =
            |why: &str| Err(self.place.error(Code::Unsupported, format!("the transform `{transform}` {why}")));
        match transform {
            "window" | "gravity" | "avg" => {}
            "smooth" => return unsupported("divides 0 by 0 in GLava itself; use `setsmoothpass`"),
            "fft" | "wrange" if stream.spectrum => return unsupported("cannot follow `fft`"),
            "wrange" if stream.shifted => return unsupported("cannot come twice"),
            "fft" => stream.spectrum = true,
            "wrange" => stream.shifted = true,
            _ => return self.wrong("`fft`, `wrange`, `window`, `gravity` or `avg`"),
        }
        Ok(())
    }

    fn property(&self) -> Result<Source> {
        if self.words.get(2) != Some(&"float") {
            return self.wrong("a name, `float`, a default, a minimum and a maximum");
        }
        let (name, initial, minimum, maximum) = (self.words[1], self.number(3)?, self.number(4)?, self.number(5)?);
        let step = (maximum - minimum) / STEPS_OF_A_SLIDER;
        Ok(Source::Property(Parameter { id: name.into(), description: name.into(), initial, minimum, maximum, step }))
    }
}

impl Settings {
    /// How many numbers a stream has.
    pub fn size(&self) -> u32 {
        self.buffer_size / self.buffer_scale
    }

    pub fn audio(&self, streams: Vec<Stream>) -> Result<Audio> {
        let size = self.size();
        let rate = f64::from(self.rate) / f64::from(self.buffer_scale);
        let hop = (self.sample_bytes / BYTES_OF_A_SAMPLE / self.buffer_scale).max(1);
        let refuse =
            |code, message: String| Err(self.sized_at.as_ref().expect("the defaults pass").error(code, message));
        if !(16..=limits::AUDIO_SIZE).contains(&size) || hop > size {
            let most = limits::AUDIO_SIZE;
            return refuse(
                Code::Limit,
                format!("the buffer has {size} samples; it may have from 16 to {most}, and no fewer than an update"),
            );
        }
        if !size.is_power_of_two() && streams.iter().any(|stream| stream.spectrum) {
            return refuse(Code::Unsupported, format!("the buffer has {size} samples, and `fft` needs a power of two"));
        }
        if rate / f64::from(hop) > limits::UPDATES_A_SECOND {
            return refuse(Code::Limit, format!("that is more than {} updates a second", limits::UPDATES_A_SECOND));
        }
        Ok(Audio {
            rate,
            size,
            hop,
            mono: self.is_mirrored,
            fft_scale: self.fft_scale,
            fft_cutoff: self.fft_cutoff,
            gravity: self.gravity,
            weights: (0..self.averaged).map(|age| self.weight(age)).collect(),
            streams,
            needed: size,
            time_cycle: self.time_cycle,
        })
    }

    fn weight(&self, age: u32) -> f64 {
        let count = f64::from(self.averaged);
        // GLava's macro leaves out a pair of brackets, which moves the 1 out of the divisor.
        let window = 0.53836 - 0.46164 * (std::f64::consts::TAU * f64::from(age) / count - 1.0).cos();
        (if self.has_window && self.averaged > 2 { window } else { 1.0 }) / count
    }
}
