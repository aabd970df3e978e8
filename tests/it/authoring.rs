//! An author's loop: `new`, messages, installed packs, looking at passes, and `test`.

use crate::support::{Run, Scratch, assert_mentions, gain_shader, png, preset, shader};

#[test]
fn new_writes_a_clean_preset_and_replaces_nothing() {
    let scratch = Scratch::new();
    scratch.expect(0, "new pack/my.lines");
    assert_eq!(scratch.names("pack"), ["my.lines.slang", "my.lines.slangp"]);
    scratch.expect(0, "check pack --deny all --librashader");
    scratch.write("pack/b.slangp", "mine");
    assert_mentions(&scratch.expect(2, "new pack/b.slang").stderr, &["b.slangp` is already there"]);
    assert_eq!(scratch.names("pack").len(), 3);
}

fn annotations(scratch: &Scratch, code: i32, arguments: &str) -> String {
    scratch.expect(code, &format!("check {arguments} --dialect glsl330 --format github")).stdout
}

#[test]
fn every_error_of_a_shader_is_given_and_explained() {
    let scratch = Scratch::new();
    let code = "void main() {
    vec4 own = texture2D(Source, uv);
    vec2 size = block.sourceSize.xy;
    colour = vec4(sise, 0.0, 1.0);
}
; a comment";
    scratch.write("a.slang", shader(code).replace("uv = TexCoord", "uv = texCoord"));
    let expected = [
        "line=7,title=glsl::`texCoord`: undeclared identifier; did you mean `TexCoord`?",
        "line=13,title=glsl::`texture2D` belongs to an older language than this GLSL; use `texture`",
        "did you mean `SourceSize`?",
        "line=15,title=glsl::`sise`: undeclared identifier; did you mean `size`?",
        "line=17,title=glsl::`;` does not start a comment",
    ];
    assert_mentions(&annotations(&scratch, 1, "a.slang"), &expected);

    let code = "layout(push_constant) uniform P { vec4 sourceSize; uint framecount; } p;
void main() { colour = p.sourceSize * float(p.framecount); }";
    let found = annotations(scratch.write("a.slang", shader(code)), 1, "a.slang");
    assert_mentions(&found, &["did you mean `SourceSize`?", "did you mean `FrameCount`?"]);
}

#[test]
fn a_semicolon_and_an_unwritten_output_are_explained() {
    let scratch = Scratch::new();
    scratch.write("a.slang", gain_shader("2.0")).write("a.slangp", preset(&["a.slang"]) + "#scale0 = 2\n");
    assert_eq!(annotations(&scratch, 0, "a.slangp"), "");
    scratch.write("a.slang", shader("void main() { vec4 own = texture(Source, uv); }"));
    scratch.write("a.slangp", preset(&["a.slang"]) + ";scale0 = 2\n");
    let expected = ["line=10,title=unwritten-output::the fragment stage never writes `colour`", "use `#`"];
    assert_mentions(&annotations(&scratch, 0, "a.slangp"), &expected);
}

#[test]
fn shaders_that_no_preset_uses_are_compiled() {
    let scratch = Scratch::new();
    scratch.write("p/a.slang", gain_shader("2.0")).write("p/a.slangp", preset(&["a.slang"]));
    scratch.write("p/part.slang", "float half(float x) { return x * HALF; }");
    let later_pass = "layout(binding = 2) uniform sampler2D Blur;\nvoid main() { colour = texture(Blur, uv); }";
    scratch.write("p/later.slang", shader(later_pass));
    assert!(!annotations(&scratch, 0, "p").contains("::error"));
    scratch.write("p/draft.slang", gain_shader("oops"));
    assert_mentions(&annotations(&scratch, 1, "p"), &["::error file=p/draft.slang,line=12,title=glsl"]);
}

#[test]
fn a_repeated_finding_is_given_once_and_the_summary_is_text() {
    let scratch = Scratch::new();
    scratch.write("p/a.slang", gain_shader("2.0")).write("summary.md", "earlier\n");
    for number in 0..12 {
        scratch.write(&format!("p/{number}.slangp"), preset(&["a.slang"]) + "<b>|x = 1\n");
    }
    scratch.write("p/z.slangp", preset(&["gone.slang"]));
    let mut check = scratch.command(&["check", "p", "--dialect", "es100", "--format", "github"]);
    let run = Run::of(check.env("GITHUB_STEP_SUMMARY", scratch.path("summary.md")));
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(lines.len() == 2 && lines[0].starts_with("::error") && lines[1].contains("10 other places"), "{lines:?}");
    let parts = ["earlier\n", "13 presets, 1 error, 12 warnings", "| ` no pass declares the parameter '<b>\\|x' ` |"];
    assert_mentions(&scratch.read("summary.md"), &parts);
    assert_eq!(scratch.expect(1, "check p --dialect es100").stdout.matches("unknown-parameter").count(), 1);
}

#[test]
fn an_installed_pack_resolves_as_it_would_there() {
    let scratch = Scratch::new();
    scratch.write("official/stock.slang", gain_shader("1.0")).write("official/a/b/stock.slang", gain_shader("3.0"));
    let including = gain_shader("GAIN").replace("#pragma stage vertex", "#include \"gain.inc\"\n#pragma stage vertex");
    scratch.write("official/crt/shaders/tv.slang", including).write("official/crt/shaders/gain.inc", "#error replaced");
    scratch.write("mine/shaders/gain.inc", "#define GAIN 0.5");
    scratch.write("mine/look.slangp", preset(&["shaders/tv.slang", "../stock.slang"]));
    assert_mentions(&annotations(&scratch, 1, "mine --library official"), &["add `--installed-at crt`"]);
    assert_eq!(annotations(&scratch, 0, "mine --library official --installed-at crt --allow unread-pass"), "");
    assert_mentions(&scratch.expect(2, "check mine --installed-at crt").stderr, &["needs --library"]);
    scratch.expect(2, "check mine --library official --installed-at ../crt");

    scratch
        .write("mine/top/crt/shaders/own.slang", gain_shader("0.1"))
        .write("mine/own.slangp", preset(&["shaders/own.slang"]));
    let installed = "mine --library official --installed-at crt --allow unread-pass";
    assert_mentions(&annotations(&scratch, 1, installed), &["add `--installed-at top=.`"]);
    assert_eq!(annotations(&scratch, 0, &format!("{installed} --installed-at top=.")), "");

    scratch.write("beside/look.slangp", preset(&["../stock.slang"]));
    assert_mentions(&annotations(&scratch, 0, "beside --library official"), &["add `--installed-at beside`"]);
    scratch.write("official/z/y/lost.slangp", preset(&["stock.slang"]));
    let nearest_first = "did you mean `../../stock.slang` or `../../a/b/stock.slang`?";
    assert_mentions(&annotations(&scratch, 1, "official --select lost"), &[nearest_first]);
}

fn two_passes() -> Scratch {
    let scratch = Scratch::new();
    let last = "layout(binding = 2) uniform sampler2D Original;\nvoid main() { colour = texture(Original, uv).bgra; }";
    scratch.write("p/half.slang", gain_shader("0.5")).write("p/swap.slang", shader(last));
    let settings = "alias0 = Half\nscale_type0 = source\nscale0 = 3\n";
    scratch.write("p/both.slangp", preset(&["half.slang", "swap.slang"]) + settings);
    scratch.write("p/sub/half.slangp", preset(&["../half.slang"])).write("in.png", png([200, 100, 40, 255]));
    scratch
}

#[test]
fn any_pass_can_be_looked_at() {
    let scratch = two_passes();
    let picture = |options: &str| {
        scratch.expect(0, &format!("render p/both.slangp in.png -o out.png {options}"));
        image::open(scratch.path("out.png")).unwrap().into_rgb8()
    };
    let first = picture("--pass Half --dialect es100");
    assert_eq!((first.dimensions(), first.get_pixel(2, 2).0), ((6, 6), [100, 50, 20]));
    let sheet = picture("--sheet");
    assert_eq!([200, 600].map(|x| sheet.get_pixel(x, 200).0), [[100, 50, 20], [40, 100, 200]]);
    assert_mentions(&scratch.expect(2, "render p/both.slangp in.png -o out.png --pass 2").stderr, &["from 0 to 1"]);

    let glsl = scratch.expect(0, "inspect p/both.slangp --glsl 1 --dialect es100").stdout;
    assert_mentions(&glsl, &["// sfx_t0 is Original", "texture2D(sfx_t0", "vec4 position("]);
}

#[test]
fn test_fails_for_exactly_the_pictures_that_change() {
    let scratch = two_passes();
    let test = |code, options: &str| scratch.expect(code, format!("test p --size 64x48 {options}").trim_end()).all();
    assert_mentions(&test(1, ""), &["picture-missing", "0 match, 2 fail"]);
    assert_mentions(&test(0, "--update"), &["2 stored"]);
    assert_eq!(scratch.names("shaderfx-pictures"), ["both.png", "sub/half.png"]);
    assert_mentions(&test(0, "--dialect es100"), &["2 match"]);
    assert_mentions(&test(1, "--frames 2"), &["other options: --size 64x48 --frames 4"]);

    scratch.write("p/half.slang", gain_shader("0.52"));
    let junit = test(1, "--format junit --html page.html");
    assert_mentions(&junit, &["failures=\"1\""]);
    let case_body = junit.lines().skip_while(|line| !line.contains("<testcase name=\"sub/half.slangp\"")).nth(1);
    assert_mentions(case_body.unwrap(), &["<failure ", "type=\"picture-changed\""]);
    assert_mentions(&scratch.read("page.html"), &["1 of 2 presets failed", "Before", "After", "Difference"]);
    test(0, "--tolerance 6");
    test(0, "--outliers 100");
    assert_mentions(&test(0, "--update"), &["1 match, 0 fail, 1 stored"]);

    let foreign = png([1; 4]);
    scratch.write("shaderfx-pictures/both.png", &foreign);
    assert_mentions(&test(1, "--update"), &["another program wrote the file"]);
    assert_eq!(scratch.tree("shaderfx-pictures")["both.png"], foreign);
}
