//! Runs the Shader Model 5 assembly of a pixel shader, by the definitions of Direct3D 11's instructions.

use std::collections::HashMap;

type Register = [u32; 4];

pub struct Program<'a> {
    /// Each opcode, with its operands.
    instructions: Vec<(&'a str, Vec<&'a str>)>,
}

/// Registers by name, and by index within an indexable one.
struct Registers<'a>(HashMap<(&'a str, u32), Register>);

fn parse_literal(text: &str) -> u32 {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None => text.parse::<i64>().map_or_else(|_| text.parse::<f32>().unwrap().to_bits(), |value| value as u32),
    }
}

fn parse_components(names: &str) -> Vec<usize> {
    names.chars().map(|name| "xyzw".find(name).unwrap()).collect()
}

impl<'a> Registers<'a> {
    fn resolve(&self, register: &'a str) -> (&'a str, u32) {
        let Some((name, index)) = register.strip_suffix(']').and_then(|text| text.split_once('[')) else {
            return (register, 0);
        };
        let read_term = |term: &'a str| term.parse().unwrap_or_else(|_| self.read(term)[0]);
        (name, index.split(" + ").map(read_term).sum())
    }

    /// The compiler puts the modifiers `-` and `|` on floats only.
    fn read(&self, operand: &'a str) -> Register {
        if let Some(negated) = operand.strip_prefix('-') {
            return self.read(negated).map(|bits| bits ^ 1 << 31);
        }
        if let Some(absolute) = operand.strip_circumfix('|', '|') {
            return self.read(absolute).map(|bits| bits & !(1 << 31));
        }
        let values = if let Some(list) = operand.strip_circumfix("l(", ')') {
            Vec::from_iter(list.split(", ").map(parse_literal))
        } else {
            let (register, swizzle) = operand.rsplit_once('.').unwrap();
            let value = self.0.get(&self.resolve(register)).copied().unwrap_or_default();
            parse_components(swizzle).into_iter().map(|index| value[index]).collect()
        };
        std::array::from_fn(|index| values[index.min(values.len() - 1)])
    }

    fn write(&mut self, operand: &'a str, value: Register) {
        let Some((register, mask)) = operand.rsplit_once('.') else { return assert_eq!(operand, "null") };
        let destination = self.0.entry(self.resolve(register)).or_default();
        parse_components(mask).into_iter().for_each(|index| destination[index] = value[index]);
    }
}

fn decode_half(bits: u32) -> f32 {
    let magnitude = f32::from_bits((bits & 0x7fff) << 13) * 2f32.powi(112);
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

/// One component of the result at `destination_index`.
fn compute_component(opcode: &str, destination_index: usize, [a, b, c]: [u32; 3]) -> u32 {
    let ([x, y, z], [i, j]) = ([a, b, c].map(f32::from_bits), [a, b].map(u32::cast_signed));
    let to_mask = |is_true: bool| u32::from(is_true).wrapping_neg();
    let find_highest_bit = |bits: u32| if bits == 0 { u32::MAX } else { bits.leading_zeros() };
    match (opcode, destination_index) {
        ("mov", _) => a,
        ("movc", _) => [b, c][usize::from(a == 0)],
        ("add", _) => (x + y).to_bits(),
        ("mul", _) => (x * y).to_bits(),
        ("mad", _) => (x * y + z).to_bits(),
        ("div", _) => (x / y).to_bits(),
        ("rcp", _) => x.recip().to_bits(),
        ("min", _) => x.min(y).to_bits(),
        ("max", _) => x.max(y).to_bits(),
        ("frc", _) => (x - x.floor()).to_bits(),
        ("round_ne", _) => x.round_ties_even().to_bits(),
        ("round_ni", _) => x.floor().to_bits(),
        ("round_pi", _) => x.ceil().to_bits(),
        ("round_z", _) => x.trunc().to_bits(),
        ("sqrt", _) => x.sqrt().to_bits(),
        ("rsq", _) => x.sqrt().recip().to_bits(),
        ("exp", _) => x.exp2().to_bits(),
        ("log", _) => x.log2().to_bits(),
        ("sincos", 0) => x.sin().to_bits(),
        ("sincos", _) => x.cos().to_bits(),
        ("eq", _) => to_mask(x == y),
        ("ne", _) => to_mask(x != y),
        ("lt", _) => to_mask(x < y),
        ("ge", _) => to_mask(x >= y),
        ("ieq", _) => to_mask(a == b),
        ("ine", _) => to_mask(a != b),
        ("ilt", _) => to_mask(i < j),
        ("ige", _) => to_mask(i >= j),
        ("ult", _) => to_mask(a < b),
        ("uge", _) => to_mask(a >= b),
        ("ftoi", _) => (x as i32).cast_unsigned(),
        ("ftou", _) => x as u32,
        ("itof", _) => (i as f32).to_bits(),
        ("utof", _) => (a as f32).to_bits(),
        ("f16tof32", _) => decode_half(a).to_bits(),
        ("f32tof16", _) => a >> 16 & 0x8000 | (x.abs() * 2f32.powi(-112)).to_bits() >> 13,
        ("iadd", _) => a.wrapping_add(b),
        ("ineg", _) => a.wrapping_neg(),
        ("imul", 0) => ((i64::from(i) * i64::from(j)) >> 32) as u32,
        ("imul", _) => a.wrapping_mul(b),
        ("imad", _) => a.wrapping_mul(b).wrapping_add(c),
        ("udiv", 0) => a.checked_div(b).unwrap_or(u32::MAX),
        ("udiv", _) => a.checked_rem(b).unwrap_or(u32::MAX),
        ("imin", _) => i.min(j).cast_unsigned(),
        ("imax", _) => i.max(j).cast_unsigned(),
        ("umin", _) => a.min(b),
        ("umax", _) => a.max(b),
        ("and", _) => a & b,
        ("or", _) => a | b,
        ("xor", _) => a ^ b,
        ("not", _) => !a,
        ("ishl", _) => a.wrapping_shl(b),
        ("ishr", _) => i.wrapping_shr(b).cast_unsigned(),
        ("ushr", _) => a.wrapping_shr(b),
        ("countbits", _) => a.count_ones(),
        ("firstbit_hi", _) => find_highest_bit(a),
        ("firstbit_shi", _) => find_highest_bit(a.min(!a)),
        ("firstbit_lo", _) => {
            if a == 0 {
                u32::MAX
            } else {
                a.trailing_zeros()
            }
        }
        _ => panic!("`{opcode}` is not implemented"),
    }
}

impl<'a> Program<'a> {
    pub fn parse(assembly: &'a str) -> Self {
        let parse_line = |line: &'a str| {
            let (opcode, operands) = line.split_once(' ').unwrap_or((line, ""));
            let mut depth = 0;
            let operands = operands.split(move |character| {
                depth += i32::from(character == '(') - i32::from(character == ')');
                character == ',' && depth == 0
            });
            (opcode, operands.map(str::trim).collect())
        };
        let lines = assembly.lines().skip(1).map(str::trim).filter(|line| !line.starts_with("dcl_"));
        Self { instructions: lines.map(parse_line).collect() }
    }

    /// The first of `indices` outside any inner construct at which `is_target` holds.
    fn find_instruction(
        &self,
        mut indices: impl Iterator<Item = usize>,
        is_target: impl Fn(&str, &[&str]) -> bool,
    ) -> Option<usize> {
        let mut depths = [0; 3];
        indices.find(|&index| {
            let (opcode, operands) = &self.instructions[index];
            if is_target(opcode, operands) && depths[Self::get_construct(opcode).unwrap()] == 0 {
                return true;
            }
            if let Some(construct) = Self::get_construct(opcode) {
                depths[construct] +=
                    i32::from(["if_nz", "loop", "switch"].contains(opcode)) - i32::from(opcode.starts_with("end"));
            }
            false
        })
    }

    fn get_construct(opcode: &str) -> Option<usize> {
        let constructs =
            [&["if_nz", "else", "endif"][..], &["loop", "endloop"], &["switch", "case", "default", "endswitch"]];
        constructs.iter().position(|opcodes| opcodes.contains(&opcode))
    }

    /// Returns `o0`.
    pub fn run(&self, position: [f32; 2]) -> [f32; 4] {
        let mut registers =
            Registers(HashMap::from([(("v0", 0), [position[0], position[1], 0.0, 1.0].map(f32::to_bits))]));
        let mut index = 0;
        loop {
            let (opcode, operands) = &self.instructions[index];
            let find_later = |opcodes: &[&str]| {
                self.find_instruction(index + 1..self.instructions.len(), |opcode, _| opcodes.contains(&opcode))
            };
            let target = match *opcode {
                "ret" => return registers.0[&("o0", 0)].map(f32::from_bits),
                "if_nz" if registers.read(operands[0])[0] == 0 => find_later(&["else", "endif"]),
                "else" => find_later(&["endif"]),
                "break" => find_later(&["endloop", "endswitch"]),
                "continue" | "endloop" => self.find_instruction((0..index).rev(), |opcode, _| opcode == "loop"),
                "switch" => {
                    let (selector, end) = (registers.read(operands[0])[0], find_later(&["endswitch"]).unwrap());
                    let is_selected =
                        |opcode: &str, label: &[&str]| opcode == "case" && registers.read(label[0])[0] == selector;
                    let default = self.find_instruction(index + 1..end, |opcode, _| opcode == "default");
                    self.find_instruction(index + 1..end, is_selected).or(default).or(Some(end))
                }
                _ if Self::get_construct(opcode).is_some() => Some(index),
                _ => {
                    execute_instruction(&mut registers, opcode, operands);
                    Some(index)
                }
            };
            index = target.unwrap() + 1;
        }
    }
}

fn execute_instruction<'a>(registers: &mut Registers<'a>, opcode: &str, operands: &[&'a str]) {
    let (opcode, is_saturated) = opcode.strip_suffix("_sat").map_or((opcode, false), |opcode| (opcode, true));
    let (destinations, sources) = operands.split_at(if matches!(opcode, "sincos" | "imul" | "udiv") { 2 } else { 1 });
    let sources: [Register; 3] =
        std::array::from_fn(|index| sources.get(index).map_or([0; 4], |source| registers.read(source)));
    for (destination_index, destination) in destinations.iter().enumerate() {
        let compute = |component: usize| match opcode.strip_prefix("dp") {
            Some(width) => {
                let multiply = |index: usize| f32::from_bits(sources[0][index]) * f32::from_bits(sources[1][index]);
                (0..width.parse().unwrap()).map(multiply).sum::<f32>().to_bits()
            }
            None => compute_component(opcode, destination_index, sources.map(|source| source[component])),
        };
        let saturate = |bits| match f32::from_bits(bits) {
            _ if !is_saturated => bits,
            value if value > 0.0 => value.min(1.0).to_bits(),
            _ => 0,
        };
        registers.write(destination, std::array::from_fn(compute).map(saturate));
    }
}
