//! Finds `uniform.` and `variable.` keys that depend on each other.

use std::collections::{BTreeMap, BTreeSet};

use super::java::Entry;
use super::realtime::RealtimeOptions;
use crate::base::Code;
use crate::base::diagnostic::Diagnostic;
use crate::preprocess::{Location, TokenKind, tokenize};

/// The uniforms that an expression can read, other than Iris's internal ones.
const BUILTIN_UNIFORMS: &str = "\
    ambientLight anisotropicFiltering aspectRatio bedrockLevel biome biome_category biome_precipitation blindness \
    blockEntityId cameraPosition cameraPositionFract cameraPositionInt chunkFadeTimeInv cloudHeight cloudTime \
    constantMood currentColorSpace currentDate currentPlayerAir currentPlayerArmor currentPlayerHealth \
    currentPlayerHunger currentRenderedItemId currentSelectedBlockId currentSelectedBlockPos currentTime \
    currentYearTime darknessFactor darknessLightFactor dhFarPlane dhNearPlane dhPreviousProjection dhProjection \
    dhProjectionInverse dhRenderDistance dhWaterAverageColor endFlashIntensity endFlashPosition entityColor \
    eyeAltitude eyeBrightness eyeBrightnessSmooth eyePosition far feetInWater firstPersonCamera fogColor fogDensity \
    fogEnd fogMode fogShape fogStart frameCounter frameTime frameTimeCounter gbufferModelView \
    gbufferModelViewInverse gbufferPreviousModelView gbufferPreviousProjection gbufferProjection \
    gbufferProjectionInverse glintAlpha hasCeiling hasSkylight heavyFog heightLimit heldBlockLightColor \
    heldBlockLightColor2 heldBlockLightValue heldBlockLightValue2 heldItemId heldItemId2 hideGUI inSwimmingAnimation \
    isElytraFlying isEyeInWater isRiding isRightHanded isSpectator is_burning is_hurt is_invisible is_on_ground \
    is_sneaking is_sprinting lightningBoltPosition logicalHeightLimit maxPlayerAir maxPlayerArmor maxPlayerHealth \
    maxPlayerHunger moonPhase moonPosition near nightVision pi playerBodyVector playerLookVector playerMood \
    previousCameraPosition previousCameraPositionFract previousCameraPositionInt previousEndFlashIntensity \
    rainStrength rainfall relativeEyePosition relativeVehiclePosition screenBrightness seaLevel shadowAngle \
    shadowLightPosition shadowModelView shadowModelViewInverse shadowProjection shadowProjectionInverse skyColor \
    sunAngle sunPosition temperature textureFilteringMode textureReloadCount thunderStrength upPosition vehicleId \
    vehicleInWater vehicleLookVector viewHeight viewWidth wetness worldDay worldTime";

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unvisited,
    Open,
    Finished,
}

/// Iris first drops each key that has a built-in uniform's name or reads an unknown one, so those close no cycle.
pub fn find_cycle(entries: &[Entry], realtime_options: &RealtimeOptions) -> Option<Diagnostic> {
    let realtime_names = realtime_options.list_uniforms().map(|(_, name)| name);
    let builtin_names = BTreeSet::from_iter(BUILTIN_UNIFORMS.split(' ').chain(["true", "false"]).chain(realtime_names));
    let mut variables = Vec::new();
    let mut indices = BTreeMap::new();
    for entry in entries {
        if let ["uniform" | "variable", "bool" | "int" | "float" | "vec2" | "vec3" | "vec4", name] =
            Vec::from_iter(entry.key.split('.'))[..]
            && !builtin_names.contains(name)
            && *indices.entry(name).or_insert(variables.len()) == variables.len()
        {
            variables.push(entry);
        }
    }
    let list_dependencies = |index: usize| {
        let tokens = Vec::from_iter(tokenize(&variables[index].value, Location::default()));
        let is_variable = |&at: &usize| {
            tokens[at].kind == TokenKind::Identifier
                && !builtin_names.contains(tokens[at].text)
                && (at == 0 || tokens[at - 1].text != ".")
                && tokens.get(at + 1).is_none_or(|next| next.text != "(")
        };
        let dependencies = (0..tokens.len()).filter(is_variable).map(|at| indices.get(tokens[at].text).copied());
        dependencies.collect::<Option<Vec<_>>>().unwrap_or_default()
    };
    let mut states = vec![State::Unvisited; variables.len()];
    // Each open variable with its unvisited dependencies, below a root that depends on all.
    let mut stack = vec![(None, Vec::from_iter((0..variables.len()).rev()))];
    while let Some((current, dependencies)) = stack.last_mut() {
        match dependencies.pop() {
            Some(index) if states[index] == State::Open => {
                let Entry { key, place, .. } = variables[index];
                return Some(place.error(Code::Cycle, format!("Iris refuses `{key}`, which depends on itself")));
            }
            Some(index) if states[index] == State::Unvisited => {
                states[index] = State::Open;
                stack.push((Some(index), list_dependencies(index)));
            }
            Some(_) => {}
            None => {
                current.inspect(|&index| states[index] = State::Finished);
                stack.pop();
            }
        }
    }
    None
}
