//! Every kind of diagnostic, with its meaning and its fix. The tables of `docs/check.md` are written from this one.

use super::named_enum;

/// Which commands look for a kind of diagnostic.
#[derive(Clone, Copy, PartialEq)]
enum Command {
    Any,
    Check,
}

macro_rules! codes {
    ($($variant:ident = $name:literal, $command:ident, $meaning:literal, $fix:literal;)*) => {
        named_enum! {
            /// In the order of their names, by which diagnostics on one line are sorted.
            pub enum Code { $($variant = $name,)* }
        }

        impl Code {
            /// Whether only `check` looks for it.
            pub fn is_lint(self) -> bool {
                let command = match self { $(Self::$variant => Command::$command,)* };
                command == Command::Check
            }

            #[cfg(test)]
            fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            pub fn fix(self) -> &'static str {
                match self { $(Self::$variant => $fix,)* }
            }
        }
    };
}

codes! {
    BadDirective = "bad-directive", Any,
        "A `#version`, `#include` or `#pragma` is missing or malformed",
        "Correct the directive.";
    BadEffect = "bad-effect", Any,
        "An effect's file is not TOML of the right form, or breaks a rule of recipes",
        "Correct the line as the message says.";
    BadRequest = "bad-request", Any,
        "A `#request` of a GLava module is unknown, or has a wrong argument",
        "Correct the request as the message says.";
    BadTexture = "bad-texture", Any,
        "A texture cannot be decoded",
        "Save the texture as a PNG, JPEG, BMP or TGA picture.";
    BadValue = "bad-value", Any,
        "A value is not a number, a boolean or one of the key's words. An error where there is no fallback",
        "Write a value of the kind that the key takes.";
    BridgeApproximate = "bridge-approximate", Any,
        "Warning: with `--host bridge`, the engine draws the preset with a small difference",
        "Play the preset with shaderfx's player, if the difference shows.";
    BridgeFeedback = "bridge-feedback", Any,
        "With `--host bridge`, a pass reads feedback, which the engine lacks",
        "Play the preset with shaderfx's player.";
    CaseCollision = "case-collision", Any,
        "Warning: two paths differ only by letter case, and so are one file on Windows and macOS",
        "Rename one of the two files.";
    ClippedAtPadding = "clipped-at-padding", Check,
        "With `--draw`: what an effect draws is cut off at the edge of its padding",
        "Raise `padding`.";
    ColourAboveAlpha = "colour-above-alpha", Check,
        "With `--draw`: an effect's colours are not premultiplied, so it glows where it should fade",
        "Multiply red, green and blue by alpha.";
    Cycle = "cycle", Any,
        "References or includes lead back to themselves",
        "Remove one of the lines that form the cycle.";
    FixedFunction = "fixed-function", Any,
        "A `.shader` file or a block of it is outside the grammar, or asks more than a console has",
        "Correct the code at that line.";
    Glsl = "glsl", Any,
        "The shader does not compile",
        "Correct the shader's code.";
    HiddenOption = "hidden-option", Check,
        "A Minecraft pack's list option is in no menu and no profile",
        "Add it to a screen, or remove its list.";
    Hlsl = "hlsl", Any,
        "An effect's HLSL does not compile",
        "Correct the code at that line.";
    IgnoredKey = "ignored-key", Check,
        "A key is for a pass past `shaders`, is a scale factor with no scale type, or describes a pass or sampler in \
        a file that only references the passes",
        "Add what the key depends on, or remove the line.";
    IntegerTarget = "integer-target", Any,
        "A sampler or an output has an integer type and its texture has no integer format, or the reverse",
        "Make the type agree with the `#pragma format` of the pass that draws the texture.";
    Internal = "internal", Any,
        "shaderfx failed to translate a valid shader",
        "Report it as a bug in shaderfx, with the shader.";
    LetterCase = "letter-case", Any,
        "Warning: a path has another letter case than the file",
        "Spell the path as it is on disk.";
    LibrashaderDiffers = "librashader-differs", Any,
        "Warning: with `--librashader`, that library reads the line another way than RetroArch and shaderfx do",
        "Write the line in a form that both read alike.";
    LibrashaderRefuses = "librashader-refuses", Any,
        "Warning: with `--librashader`, that library cannot load the preset",
        "Remove the cause, so that emulators which use librashader load the preset.";
    License = "licence", Any,
        "A preset that is named exactly needs a licence that the selection refuses",
        "Allow the licence, or name another preset.";
    Limit = "limit", Any,
        "A count, size or compile time is past shaderfx's or LÖVE's limit",
        "Split or shrink what is past the limit.";
    MissingFile = "missing-file", Any,
        "A shader, include, texture or referenced preset is not there",
        "Correct the path, or add the file.";
    MissingKey = "missing-key", Any,
        "`shaders`, a `shaderN`, a texture's path or a profile that another takes in is missing, or a Minecraft \
        pack's feature flag, buffer, image or texture",
        "Add the key.";
    MissingLabel = "missing-label", Check,
        "A Minecraft pack's `en_us.lang` has no name for a screen, a profile or an option of a menu",
        "Add the key to `en_us.lang`.";
    MissingScreen = "missing-screen", Check,
        "A Minecraft pack's menu leads to a screen that is not there",
        "Correct the name, or add its `screen.` line.";
    NotDrawn = "not-drawn", Any,
        "In `test`, LÖVE could not draw the preset",
        "Draw it with `shaderfx render`, or leave it out.";
    NotPortable = "not-portable", Any,
        "Warning: RetroArch would drop, misread or [refuse](authoring.md#retroarch) the line; shaderfx reads it as meant",
        "Write the form that RetroArch reads.";
    NotText = "not-text", Any,
        "A preset or shader holds a NUL byte, or a Minecraft pack's file has a byte that Iris cannot read",
        "Save the file as UTF-8.";
    OptionConflict = "option-conflict", Check,
        "A Minecraft pack declares an option with two defaults, so Iris drops it",
        "Declare the option once, or with one default.";
    OtherFormat = "other-format", Any,
        "The file is a `.glslp` or `.cgp` preset, or a shader of those. A warning where `check` meets one in a \
        folder",
        "Use the .slangp version of the preset.";
    OutOfRange = "out-of-range", Check,
        "A value, or the initial one, lies outside its parameter's range or its option's list. It is used as written",
        "Choose a value in the range, or widen the range.";
    OutsidePack = "outside-pack", Any,
        "A path or a link leads beyond [what the pack may read](presets.md#what-a-pack-may-read)",
        "Move the file into the pack, or allow it with `--allow-read`.";
    OutsideSource = "outside-source", Any,
        "`extract` would have to copy a file from outside its source",
        "Name a folder that holds the file with `--root` or `--library`.";
    ParameterConflict = "parameter-conflict", Any,
        "Two declarations of a parameter have different numbers",
        "Declare the parameter once, in a file that both shaders include.";
    PassNotRun = "pass-not-run", Any,
        "A pass reads itself or a later pass",
        "Move the pass that is read before its reader, or read its `Feedback`.";
    PictureChanged = "picture-changed", Any,
        "In `test`, the picture is not the stored one",
        "Undo the change, or store the new picture with `--update`.";
    PictureMissing = "picture-missing", Any,
        "In `test`, no picture is stored for the preset with these options",
        "Store one with `--update`.";
    Profile = "profile", Any,
        "The preset does not fit a profile",
        "Ask less of the device, or choose a profile that has more.";
    RaisedVersion = "raised-version", Check,
        "A Minecraft pack's code is legal only once Iris raises its `#version` to 330",
        "Raise `#version`, or enable the extension that the code needs.";
    Regression = "regression", Any,
        "The status is worse than in the baseline, and no other error says why",
        "Undo the change, or make this report the baseline.";
    RepeatedAlias = "repeated-alias", Any,
        "Warning: an alias already names a pass or a texture",
        "Give each pass and texture a name of its own.";
    RepeatedGuard = "repeated-guard", Check,
        "Two different includes of one shader have the same `#ifndef` guard",
        "Give each file a guard of its own.";
    RepeatedKey = "repeated-key", Check,
        "A file sets a key twice. The first line counts",
        "Remove one of the two lines.";
    ReservedName = "reserved-name", Any,
        "The preset's artifact would take the place of one of the output folder's own files",
        "Rename the preset.";
    RewindDiffers = "rewind-differs", Check,
        "With `--draw`: an effect draws another picture when it comes back to the same moment",
        "Look for a value that GLSL leaves undefined, such as a negative number to a power.";
    SecondChain = "second-chain", Any,
        "Two files of a preset have passes. A warning where RetroArch ignores the second",
        "Keep `shaders` in only one of the preset's files.";
    StageMismatch = "stage-mismatch", Check,
        "The fragment stage uses a varying that the vertex stage never writes, or writes at another location or \
        with another type. It reads as zero, as the other varying, or resized",
        "Give the varying one location and type in both stages, and write it in the vertex stage.";
    StaleLabel = "stale-label", Check,
        "A Minecraft pack has a label for an option, a value, a screen or a profile that is not there",
        "Correct the key, or remove the line.";
    UncleanEndpoint = "unclean-endpoint", Check,
        "With `--draw`: at a strength just above 0, an effect is not the plain sprite, so it starts or ends with a jump",
        "Scale all that the effect changes by the strength, `timing.z`.";
    UniformType = "uniform-type", Any,
        "A uniform has the wrong type",
        "Declare the uniform with the type that its name calls for.";
    UnknownKey = "unknown-key", Check,
        "A key is misspelt or has the wrong letter case, or a picture's name is not in `textures`",
        "Correct the key, or remove the line.";
    UnknownOption = "unknown-option", Check,
        "A Minecraft pack's menu, sliders or profile name what is no option",
        "Correct the name. A switch needs an `#ifdef` or `#ifndef`, and a list its `// [a b]`.";
    UnknownParameter = "unknown-parameter", Check,
        "A preset sets a number that no pass declares. A near name is suggested",
        "Correct the name, or remove the line.";
    UnknownTexture = "unknown-texture", Any,
        "A sampler or a size names no pass, alias or texture",
        "Correct the sampler's name, or add an alias or a texture of that name.";
    UnreachedScreen = "unreached-screen", Check,
        "No menu of a Minecraft pack leads to a screen",
        "Add `[NAME]` to a screen, or remove the line.";
    UnreadPass = "unread-pass", Check,
        "No other pass samples a pass's output or its feedback, and it is not the last",
        "Remove the pass, or sample its output in a later one.";
    UnreadableFile = "unreadable-file", Any,
        "A file cannot be read",
        "Make it a regular file that you may read.";
    UnsuppliedUniform = "unsupplied-uniform", Any,
        "A uniform that is read is no built-in and no parameter",
        "Correct the uniform's name, or declare it as a parameter.";
    Unsupported = "unsupported", Any,
        "The dialect cannot express a construct",
        "Rewrite the construct, or leave the dialect out.";
    UnusedParameter = "unused-parameter", Check,
        "A parameter cannot change the picture. Menu headings are spared: those with no real choice, or a decorated \
        label",
        "Remove the `#pragma parameter`, or use its value.";
    UnusedShader = "unused-shader", Check,
        "No preset of the run uses or includes a `.slang` file under PATH. One with both stages is still compiled. Off with `--select` or `--exclude`. In a Minecraft pack, a stage that Iris ignores",
        "Remove the file, or add a preset that uses it.";
    UnusedTexture = "unused-texture", Check,
        "No pass samples a listed texture or reads its size",
        "Remove the name from `textures`, or sample it in a pass.";
    UnwrittenOutput = "unwritten-output", Check,
        "The fragment stage never writes its output. The pass is black here, and undefined in RetroArch",
        "Assign the colour to the `out` variable in `main`.";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_in_the_order_of_their_names() {
        assert!(Code::ALL.is_sorted_by_key(|code| code.name()));
    }

    #[test]
    fn the_manual_has_every_code() {
        const HEAD: &str = "| Code | Means | Fix |\n|---|---|---|\n";
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/check.md");
        let manual = std::fs::read_to_string(path).unwrap();
        let mut sections = manual.split(HEAD);
        let mut current = sections.next().unwrap().to_owned();
        for are_lints in [true, false] {
            current += HEAD;
            for code in Code::ALL.iter().filter(|code| code.is_lint() == are_lints) {
                current += &format!("| `{code}` | {} | {} |\n", code.meaning(), code.fix());
            }
            let (_, after_table) = sections.next().unwrap().split_once("\n\n").unwrap();
            current += &format!("\n{after_table}");
        }
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            return std::fs::write(path, current).unwrap();
        }
        assert!(manual == current, "write the tables again with: INSTA_UPDATE=always .ci/test the_manual");
    }
}
