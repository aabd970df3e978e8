//! Helper functions, written once in GLSL, compiled on demand and merged into a module.

use std::cell::RefCell;
use std::fmt::Write;
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Variant;
use crate::base::Stage;
use crate::base::compile_error::{CompileError, Result};
use crate::base::memo::Memo;
use crate::front::glsl;
use crate::ir::{Builder, Id, Inst, Module, Naming, Scalar, Type, constant_id};
use crate::model::{Capability, ComponentType, Semantic, Switch, TargetInfo};

const COMMON: &str = include_str!("common.glsl");
const FILES: [&str; 7] = [
    include_str!("bits.glsl"),
    include_str!("floats.glsl"),
    include_str!("matrices.glsl"),
    include_str!("narrow.glsl"),
    include_str!("packing.glsl"),
    include_str!("textures.glsl"),
    include_str!("wide.glsl"),
];

/// The conversions of packed targets, which runtimes use too.
pub const CODECS: &str = include_str!("codecs.glsl");
const PACKED: &str = concat!(include_str!("textures.glsl"), include_str!("codecs.glsl"), include_str!("packed.glsl"));

/// A helper's name, its arguments' types, and for one of [`PACKED`] its codec.
type Signature = (&'static str, Vec<Type>, Option<Codec>);

/// The settings of the macros of [`PACKED`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Codec {
    component_type: ComponentType,
    bit_count: u32,
    has_levels: bool,
    /// How many planes a read takes.
    pub plane_count: usize,
    has_bit_casts: bool,
    has_half_unpacking: bool,
}

impl Codec {
    pub fn new(TargetInfo { format, has_levels }: TargetInfo, variant: &Variant) -> Self {
        let (component_type, bit_count) = (format.get_component_type(), format.get_bit_count());
        Self {
            component_type,
            bit_count,
            has_levels,
            plane_count: 1,
            has_bit_casts: variant.has(Capability::WideIntegers),
            has_half_unpacking: variant.has(Capability::HalfUnpacking),
        }
    }

    fn format_defines(self) -> String {
        let Self { component_type, bit_count, plane_count, .. } = self;
        let options = [
            (true, &*component_type.name().to_uppercase()),
            (self.has_levels, "LEVELS"),
            (self.has_bit_casts, "BIT_CASTS"),
            (self.has_half_unpacking, "HALF_UNPACKING"),
        ]
        .map(|(is_set, name)| if is_set { format!("#define CODEC_{name}\n") } else { String::new() });
        format!("#define CODEC_BITS {bit_count}\n#define CODEC_PLANES {plane_count}\n{}", options.concat())
    }

    /// A module imports a function once by its name, so each codec's functions need names of their own.
    fn rename_functions(self, module: &mut Module) {
        let Self { component_type, bit_count, plane_count, .. } = self;
        let prefix = format!("{component_type}{bit_count}x{plane_count}{}", if self.has_levels { "_mip" } else { "" });
        for id in Vec::from_iter(module.functions.iter().map(|function| function.id)) {
            module.set_name(id, &format!("{prefix}_{}", module.name(id).unwrap_or_default()));
        }
    }
}

struct Helper {
    module: Module,
    function: Id,
}

/// Helpers are given all that they use, and their specialisation constants are switches.
struct HelperNaming;

impl Naming for HelperNaming {
    fn semantic(&self, uniform: &str, _: &Type) -> Semantic {
        unreachable!("a helper reads the uniform `{uniform}`")
    }

    fn texture_size_name(&self, _: &str) -> String {
        String::new()
    }

    fn target_size_name(&self) -> &str {
        ""
    }

    fn switch(&self, number: u32) -> Option<Switch> {
        Switch::ALL.iter().copied().find(|&switch| constant_id(switch) == number)
    }
}

/// By their text. A module cannot leave its thread, and a library call's threads end with it.
static SPIRV: LazyLock<Memo<String, Result<glsl::Spirv>>> = LazyLock::new(Memo::default);

thread_local! {
    static COMPILED: RefCell<FxHashMap<Signature, Rc<Helper>>> = RefCell::default();
}

impl Builder<'_> {
    /// Calls the function of this name in this folder.
    pub(super) fn helper(&mut self, name: &'static str, args: &[Id]) -> Result<Id> {
        self.call_helper(None, name, args)
    }

    /// The same for `packed.glsl` and `codecs.glsl`.
    pub(super) fn codec_helper(&mut self, codec: Codec, name: &'static str, args: &[Id]) -> Result<Id> {
        self.call_helper(Some(codec), name, args)
    }

    fn call_helper(&mut self, codec: Option<Codec>, name: &'static str, args: &[Id]) -> Result<Id> {
        let signature = (name, args.iter().map(|&arg| self.ty(arg).clone()).collect(), codec);
        let compiled = COMPILED.with_borrow_mut(|known| {
            if let Some(compiled) = known.get(&signature) {
                return Ok(Rc::clone(compiled));
            }
            let compiled = Rc::new(compile(&signature)?);
            known.insert(signature, Rc::clone(&compiled));
            Ok(compiled)
        })?;
        let function = self.import(&compiled.module, compiled.function);
        Ok(self.call(function, args))
    }
}

/// glslang keeps only the functions that `main` reaches, so `main` calls the wanted one.
fn compile((name, types, codec): &Signature) -> Result<Helper> {
    let first = if types[0].scalar().is_some() { &types[0] } else { &Type::FLOAT };
    let [t, i, u] = [Scalar::Float, Scalar::Int, Scalar::Uint].map(|scalar| first.with_scalar(scalar));
    let [border, decode] = [Switch::Border, Switch::DecodeSrgb].map(constant_id);
    let definition = format!(" {name}(");
    let file = match codec {
        Some(codec) => &(codec.format_defines() + PACKED),
        None => *FILES.iter().find(|file| file.contains(&definition)).expect("a helper of this name"),
    };
    let mut text = format!(
        "#version 450\n#define T {t}\n#define I {i}\n#define U {u}\n#define X {first}\n\
         #define BORDER_SWITCH {border}\n#define DECODE_SWITCH {decode}\n{COMMON}{file}"
    );
    for (index, ty) in types.iter().enumerate() {
        let qualifier = if *ty == Type::Sampler { "layout(binding = 0) uniform" } else { "" };
        writeln!(text, "{qualifier} {ty} a{index};").expect("a String takes any text");
    }
    let arguments: Vec<String> = (0..types.len()).map(|index| format!("a{index}")).collect();
    writeln!(text, "void main() {{ {name}({}); }}", arguments.join(", ")).expect("a String takes any text");

    let mut module = SPIRV
        .get(&text, || glsl::compile(Stage::Fragment, &text))
        .and_then(|spirv| spirv.read(Stage::Fragment, &HelperNaming))
        .map_err(|error| CompileError::internal(format_args!("helper `{name}`: {}", error.message)))?;
    codec.inspect(|codec| codec.rename_functions(&mut module));
    let main = module.functions.iter().find(|function| function.id == module.entry).expect("an entry point");
    let function = main.code().find_map(Inst::callee).expect("the call");
    Ok(Helper { module, function })
}
