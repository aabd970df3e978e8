//! Generates random fragment stages of integer code: nested control flow, early returns, calls and uninitialized
//! variables. Each terminates, and indexes only within range.

use fastrand::Rng;

/// Follows each declaration that has no initializer. The caller defines this macro, which takes the zero value.
pub const INITIALIZER_MACRO: &str = "INITIALIZER";

const FUNCTION_COUNT: usize = 3;
const MAX_DEPTH: u32 = 3;

struct Generator {
    random: Rng,
    /// The assignable `int` expressions in scope.
    variables: Vec<String>,
    /// Functions `f0` up to this index may be called.
    callee_count: usize,
    name_count: usize,
}

/// The text after `#version` and the macro's definition.
pub fn generate_stage(seed: u64) -> String {
    let mut generator =
        Generator { random: Rng::with_seed(seed), variables: Vec::new(), callee_count: 0, name_count: 0 };
    let mut text = format!(
        "layout(location = 0) flat in ivec4 operands;
        layout(location = 0) out ivec4 result;
        struct Pair {{ int first; ivec2 second; }};
        int counter {INITIALIZER_MACRO}(0), setting {INITIALIZER_MACRO}(0);\n"
    );
    for index in 0..FUNCTION_COUNT {
        let body = generator.generate_body(&["x", "y", "counter"], "return EXPRESSION;");
        text +=
            &format!("int f{index}(int x, inout int y) {{\n{body}return {};\n}}\n", generator.generate_expression(2));
        generator.callee_count += 1;
    }
    let outputs = ["result.x", "result.y", "result.z", "counter"];
    let [first, second] = [(); 2].map(|()| generator.generate_body(&outputs, "return;"));
    format!("{text}void main() {{ result = operands;\n{{ {first} }} setting = 5; {{ {second} }} result.w = counter; }}")
}

impl Generator {
    fn generate_body(&mut self, variables: &[&str], return_statement: &str) -> String {
        self.variables = variables.iter().map(ToString::to_string).collect();
        let body = self.generate_block(MAX_DEPTH, &[return_statement, return_statement]);
        self.variables.truncate(variables.len());
        body
    }

    fn choose_variable(&mut self) -> String {
        self.random.choice(&self.variables).unwrap().clone()
    }

    fn create_name(&mut self) -> String {
        self.name_count += 1;
        format!("v{}", self.name_count)
    }

    fn generate_expression(&mut self, depth: u32) -> String {
        let choice = self.random.u32(if depth == 0 { 0..6 } else { 0..11 });
        let mut operand = || self.generate_expression(depth - 1);
        match choice {
            0 => self.random.i32(0..9).to_string(),
            1 => self.random.choice(["operands.x", "operands.w", "setting"]).unwrap().to_owned(),
            6 => format!("({} + {})", operand(), operand()),
            7 => format!("({} * 3 ^ {})", operand(), operand()),
            8 => format!("({} < {} ? {} : {})", operand(), operand(), operand(), operand()),
            9 | 10 if self.callee_count > 0 => {
                let callee = self.random.usize(..self.callee_count);
                format!("f{callee}({}, {})", self.generate_expression(depth - 1), self.choose_variable())
            }
            _ => self.choose_variable(),
        }
    }

    fn generate_condition(&mut self) -> String {
        let [left, right] = [(); 2].map(|()| self.generate_expression(1));
        format!("({left} & 1) == 0 {} ({right} & 2) == 0", self.random.choice(["&&", "||"]).unwrap())
    }

    /// `jumps` are the jump statements that are legal in the block.
    fn generate_block(&mut self, depth: u32, jumps: &[&str]) -> String {
        let outer_count = self.variables.len();
        let mut text = self.generate_declaration();
        for _ in 0..self.random.u32(1..4) {
            text += &self.generate_statement(depth, jumps);
        }
        if depth < MAX_DEPTH && self.random.u32(0..5) == 0 {
            text += &self.generate_jump(jumps);
        }
        self.variables.truncate(outer_count);
        text
    }

    fn generate_declaration(&mut self) -> String {
        let name = self.create_name();
        let (ty, zero, parts): (_, _, &[&str]) = match self.random.u32(0..6) {
            0 => ("ivec2", "ivec2(0)", &[".x", ".y"]),
            1 => ("Pair", "Pair(0, ivec2(0))", &[".first", ".second.y"]),
            2 => ("int[2]", "int[](0, 0)", &["[0]", "[1]"]),
            3 => ("int[2]", "int[](0, 0)", &["[0]", "[operands.y & 1]"]),
            _ => ("int", "0", &[""]),
        };
        self.variables.extend(parts.iter().map(|part| format!("{name}{part}")));
        format!("{ty} {name} {INITIALIZER_MACRO}({zero});\n")
    }

    fn generate_jump(&mut self, jumps: &[&str]) -> String {
        let jump = if self.random.u32(0..20) == 0 { "discard;" } else { self.random.choice(jumps).unwrap() };
        jump.replace("EXPRESSION", &self.generate_expression(1)) + "\n"
    }

    fn generate_statement(&mut self, depth: u32, jumps: &[&str]) -> String {
        match self.random.u32(if depth == 0 { 0..4 } else { 0..9 }) {
            0 | 1 => format!("{} += {};\n", self.choose_variable(), self.generate_expression(2)),
            2 => format!("{} = {};\n", self.choose_variable(), self.generate_expression(1)),
            3 => format!("if ({}) {}", self.generate_condition(), self.generate_jump(jumps)),
            4 | 5 => {
                let [first, second] = [(); 2].map(|()| self.generate_block(depth - 1, jumps));
                format!("if ({}) {{\n{first}}} else {{\n{second}}}\n", self.generate_condition())
            }
            6 | 7 => {
                let body = self.generate_block(depth - 1, &[jumps, &["break;", "continue;"]].concat());
                let (counter, condition) = (self.create_name(), self.generate_condition());
                let declaration = format!("int {counter} {INITIALIZER_MACRO}(0);");
                match self.random.u32(0..3) {
                    0 => format!("for ({declaration} {counter} < 3; {counter}++) {{\n{body}}}\n"),
                    1 => format!("{declaration} while ({counter}++ < 3 && ({condition})) {{\n{body}}}\n"),
                    _ => format!("{declaration} do {{\n{body}}} while (++{counter} < 3 && ({condition}));\n"),
                }
            }
            _ => {
                let [first, second, third] =
                    [(); 3].map(|()| self.generate_block(depth - 1, &[jumps, &["break;"]].concat()));
                let selector = self.generate_expression(1);
                format!(
                    "switch ({selector} & 3) {{ case 0: case 1: {{ {first} }} \
                    case 2: {{ {second} }} break; default: {{ {third} }} }}\n"
                )
            }
        }
    }
}
