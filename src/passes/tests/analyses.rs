//! What the analyses of SSA form prove, and what they must not.

use super::trial::compile_stages;
use crate::model::{AlphaUse, ProgramProperties};
use crate::passes::program_properties::prove_properties;
use crate::passes::{Prepared, verify};

fn prepare_fragment(code: &str) -> Prepared {
    Prepared::new(compile_stages(code).unwrap(), &mut verify).unwrap()
}

fn get_properties(code: &str) -> ProgramProperties {
    prove_properties(prepare_fragment(code).ssa_stages(&mut verify).unwrap()).0
}

fn get_alpha_use(code: &str) -> AlphaUse {
    prepare_fragment(code).alpha_use()
}

#[test]
fn a_copy_is_proved_through_calls_and_partial_stores() {
    let properties = get_properties(
        "vec4 fetch(vec2 at) { return texture(Source, at); }
        void main() { vec2 at = uv.yx; at = at.yx; colour = fetch(at); colour.a = 1.0; }",
    );
    assert!(properties.fills && properties.copies);
    assert_eq!(properties.own_pixel["Source"], 1.0);
}

#[test]
fn a_conditional_or_swapped_value_is_no_copy() {
    for statement in
        ["if (uv.x > 0.5) colour.g = 0.0;", "colour.g = colour.r;", "if (uv.x > 0.5) return; colour.r = 0.0;"]
    {
        let properties = get_properties(&format!("void main() {{ colour = texture(Source, uv); {statement} }}"));
        assert!(!properties.copies && properties.own_pixel.contains_key("Source"), "{statement}");
    }
}

#[test]
fn one_other_coordinate_refutes_own_pixel() {
    for body in [
        "colour = fetch(uv) + fetch(uv.yx);",
        "vec2 at = uv; for (int i = 0; i < 2; i++) { colour += fetch(at); at.x += 0.1; }",
    ] {
        let code = format!("vec4 fetch(vec2 at) {{ return texture(Source, at); }} void main() {{ {body} }}");
        assert!(get_properties(&code).own_pixel.is_empty(), "{body}");
    }
}

#[test]
fn an_overwritten_alpha_is_not_used() {
    let alpha = get_alpha_use("void main() { colour = texture(Source, uv) * 2.0; colour.a = 1.0; }");
    assert!(alpha.is_copy && alpha.in_own.is_empty() && alpha.read.is_empty());
}

#[test]
fn alpha_is_followed_along_back_edges_and_through_memory() {
    let fetch = "void fetch(out float alpha) { alpha = texture(Source, uv).a; }";
    for body in [
        "float a = 0.0, b = 0.0; for (int i = 0; i < 3; i++) { colour.r = b; b = a; fetch(a); }",
        "float a[2] = float[](0.0, 0.0); for (int i = 0; i < 2; i++) { colour.r = a[0]; fetch(a[i]); }",
        // A call in a continue construct is not inlined.
        "float a = 0.0; for (int i = 0; i < 2; i++, fetch(a)) colour.r = a;",
    ] {
        assert_eq!(get_alpha_use(&format!("{fetch} void main() {{ {body} }}")).read, ["Source"], "{body}");
    }
}
