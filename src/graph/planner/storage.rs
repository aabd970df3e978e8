//! Plans how a resource is stored: in its own format, or in a fallback format on a device that lacks that.

use super::bindings::DECODE_SRGB_FLAG;
use super::programs::require_switch_vectors;
use crate::base::dialect::Dialect;
use crate::graph::RenderPass;
use crate::graph::plan::{DeviceRequirements, PlannedPass, Storage};
use crate::model::{Filter, Switch, TargetFormat};

/// What a program does to its colour to make up for a fallback format. The numbers are the values of `SFX_OUTPUT`.
#[derive(Clone, Copy, PartialEq)]
enum OutputMode {
    Clamp = 1,
    RoundAsSrgb = 2,
    /// The target's readers then decode it.
    EncodeSrgb = 3,
}

type FallbackFormat = (TargetFormat, Option<OutputMode>);

/// Best first. Each holds every value of `format`. A device with none of them runs a plan that packs the target.
fn list_fallback_formats(format: TargetFormat) -> &'static [FallbackFormat] {
    use OutputMode::{EncodeSrgb, RoundAsSrgb};
    use TargetFormat::*;
    match format {
        Rgba8 => &[(Rgba16f, None)],
        R8 | Rg8 => &[(Rgba8, None), (Rgba16f, None)],
        Srgba8 => &[(Rgba16f, Some(RoundAsSrgb)), (Rgba8, Some(EncodeSrgb))],
        R16f | Rg16f => &[(Rgba16f, None)],
        R32f | Rg32f => &[(Rgba32f, None)],
        _ => &[],
    }
}

/// For a texture that cannot be packed, since no program of the compiler's writes it, or none was compiled for that.
pub fn list_inexact_variants(format: TargetFormat, is_filtered: bool) -> impl Iterator<Item = Storage> {
    use TargetFormat::*;
    let formats: &[FallbackFormat] = match format {
        Rgb10a2 => &[(Rgba16f, Some(OutputMode::Clamp))],
        R16f | Rg16f | Rgba16f => &[(Rgba32f, None)],
        R32f | Rg32f | Rgba32f => &[(Rgba16f, None)],
        _ => &[],
    };
    formats
        .iter()
        .map(move |&(stored, output)| create_storage(format, stored, output, &Usage::without_passes(is_filtered)))
}

/// How the passes read a resource.
#[derive(Clone, Default)]
pub struct Usage {
    is_filtered: bool,
    /// A binding reads more than the plain texels of the texture itself.
    pub(super) needs_copy: bool,
    /// A reader cannot decode sRGB-encoded bytes.
    forbids_encoding: bool,
    /// What the readers require in order to decode.
    decoding: DeviceRequirements,
}

impl Usage {
    /// Of a texture that only a runtime's own shaders read.
    pub fn without_passes(is_filtered: bool) -> Self {
        Self { is_filtered, ..Self::default() }
    }
}

/// Adds the reads of one pass to `usages`, which has an entry for each resource.
pub(super) fn record_usage(pass: &RenderPass, planned: &PlannedPass, usages: &mut [Usage]) {
    for (variant_index, (bound, variant)) in pass.iterate_programs().zip(&planned.variants).enumerate() {
        let program = &bound.compiled.program;
        for (binding, planned_binding) in bound.bindings.iter().zip(&variant.bindings) {
            let usage = &mut usages[planned_binding.texture.resource];
            usage.is_filtered |= binding.sampling.filter == Filter::Linear || planned_binding.levels;
            usage.needs_copy |= usage.is_filtered || planned_binding.atlas.is_some() || planned_binding.conflicts;
            // Mip levels and atlases of encoded bytes would average the wrong values.
            let can_decode = program.switches.contains(&Switch::DecodeSrgb)
                && !planned_binding.levels
                && planned_binding.atlas.is_none();
            match (can_decode, variant_index) {
                (true, _) => usage.decoding.merge(&require_switch_vectors(program)),
                (false, 0) => usage.forbids_encoding = true,
                // Only a device that takes the first variant can decode.
                (false, _) => usage.decoding.merge(&planned.variants[0].requires),
            }
        }
    }
}

/// `writer` is the pass that draws the resource, with its dialect. Without one, a runtime copies into it.
pub fn list_variants(format: TargetFormat, usage: &Usage, writer: Option<(&RenderPass, Dialect)>) -> Vec<Storage> {
    let candidates = [(format, None)].into_iter().chain(list_fallback_formats(format).iter().copied());
    let variants = candidates.map(|(stored, output)| create_storage(format, stored, output, usage));
    let is_usable = |storage: &Storage| match writer {
        Some((pass, dialect)) => {
            let has_switch = |switch| pass.iterate_programs().all(|own| own.compiled.program.switches.contains(switch));
            let is_decodable = dialect == Dialect::Es100 && !usage.forbids_encoding;
            storage.writer_switches.keys().all(has_switch) && (is_decodable || !storage.encoded)
        }
        None => !storage.encoded,
    };
    let inexact = list_inexact_variants(format, usage.is_filtered).filter(|_| writer.is_none());
    variants.filter(is_usable).chain(inexact).collect()
}

fn create_storage(format: TargetFormat, stored: TargetFormat, output: Option<OutputMode>, usage: &Usage) -> Storage {
    use TargetFormat::*;
    let encoded = output == Some(OutputMode::EncodeSrgb);
    let rounded = stored == Rgba16f && matches!(format, R8 | Rg8 | Rgba8);
    let channels = (stored.get_channel_count() > format.get_channel_count()).then_some(format.get_channel_count());
    let mut requires =
        DeviceRequirements { format: Some(stored), filtered: usage.is_filtered, ..DeviceRequirements::default() };
    if encoded {
        requires.merge(&usage.decoding);
    }
    let writer_switches = [output.map(|mode| (Switch::Output, mode as u8)), rounded.then_some((Switch::Round, 1))];
    Storage {
        requires,
        format: stored,
        channels,
        encoded,
        rounded,
        reduced: stored.get_bit_count() < format.get_bit_count(),
        // An 8-bit target shows of these what it would show of a copy, to within one level.
        direct: matches!(stored, Rgba8 | Rgb10a2 | Rgba16f | Rgba32f) && channels.is_none() && !encoded,
        writer_switches: writer_switches.into_iter().flatten().collect(),
        reader_switches: encoded.then_some((Switch::DecodeSrgb, 1)).into_iter().collect(),
        reader_flags: if encoded { DECODE_SRGB_FLAG } else { 0 },
    }
}
