//! Parses modifiers, the names of types, array dimensions and structs.

use std::fmt::Write;
use std::rc::Rc;

use super::Translator;
use super::scopes::Symbol;
use super::types::{Field, Scalar, Shape, StructType, Type};
use super::value::Value;
use crate::base::compile_error::Result;
use crate::base::{Code, limits};

/// In Shader Model 5, `half` is a `float`, and a device may give a minimum-precision type 32 bits.
const SCALAR_NAMES: [(&str, Scalar); 11] = [
    ("bool", Scalar::Bool),
    ("int", Scalar::Int),
    ("min12int", Scalar::Int),
    ("min16int", Scalar::Int),
    ("uint", Scalar::Uint),
    ("dword", Scalar::Uint),
    ("min16uint", Scalar::Uint),
    ("float", Scalar::Float),
    ("half", Scalar::Float),
    ("min10float", Scalar::Float),
    ("min16float", Scalar::Float),
];

const UNSUPPORTED_OBJECTS: &str = "Texture1D Texture1DArray Texture2DArray Texture2DMS Texture2DMSArray Texture3D \
    TextureCube TextureCubeArray Buffer ByteAddressBuffer StructuredBuffer RWBuffer RWByteAddressBuffer \
    RWStructuredBuffer RWTexture1D RWTexture2D RWTexture3D SamplerComparisonState sampler1D sampler2D sampler3D \
    samplerCUBE";

/// They choose a layout, an interpolation or an optimisation, none of which a value here depends on.
const IGNORED_MODIFIERS: &str = "centroid column_major extern inline linear nointerpolation noperspective precise row_major sample shared uniform volatile";

#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_const: bool,
    pub has_in: bool,
    pub has_out: bool,
}

fn parse_shape(suffix: &str) -> Option<Shape> {
    let to_count = |digit: u8| usize::from(digit - b'0');
    match *suffix.as_bytes() {
        [] => Some(Shape::Scalar),
        [width @ b'1'..=b'4'] => Some(Shape::Vector(to_count(width))),
        [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => Some(Shape::Matrix(to_count(rows), to_count(columns))),
        _ => None,
    }
}

fn parse_numeric_name(name: &str) -> Option<Type> {
    let parse = |&(prefix, scalar)| Some(Type::Numeric(scalar, parse_shape(name.strip_prefix::<&str>(prefix)?)?));
    SCALAR_NAMES.iter().find_map(parse)
}

impl Translator<'_> {
    /// Most modifiers are also legal names, so one counts only before another word.
    pub(super) fn parse_modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        while self.is_identifier_at(1) {
            match self.peek() {
                "static" => modifiers.is_static = true,
                "const" => modifiers.is_const = true,
                "in" => modifiers.has_in = true,
                "out" => modifiers.has_out = true,
                "inout" => (modifiers.has_in, modifiers.has_out) = (true, true),
                word if IGNORED_MODIFIERS.split(' ').any(|ignored| ignored == word) => {}
                _ => break,
            }
            self.advance();
        }
        modifiers
    }

    /// A name with any namespaces, if an identifier is next.
    pub(super) fn parse_qualified_name(&mut self) -> String {
        let mut name = self.advance().to_owned();
        while self.peek() == "::" && self.is_identifier_at(1) {
            name.extend([self.advance(), self.advance()]);
        }
        name
    }

    pub(super) fn expect_type(&mut self) -> Result<Type> {
        self.parse_type()?.map_or_else(|| self.fail_unexpected("a type"), Ok)
    }

    /// Consumes nothing if no type is next.
    pub(super) fn parse_type(&mut self) -> Result<Option<Type>> {
        let start = self.index;
        let name = if self.is_identifier_at(0) { self.parse_qualified_name() } else { String::new() };
        let ty = match self.scopes.find(&name) {
            Some(Symbol::Type(ty)) => Some(ty.clone()),
            Some(_) => None,
            None => self.parse_builtin_type(&name)?,
        };
        if ty.is_none() {
            self.index = start;
        }
        Ok(ty)
    }

    /// `name` is consumed.
    fn parse_builtin_type(&mut self, name: &str) -> Result<Option<Type>> {
        Ok(Some(match name {
            "void" => Type::Void,
            "struct" => self.parse_nested(Self::parse_struct)?,
            "SamplerState" | "sampler" => Type::Sampler,
            "unsigned" => match parse_numeric_name(self.advance()) {
                Some(Type::Numeric(Scalar::Int | Scalar::Uint, shape)) => Type::Numeric(Scalar::Uint, shape),
                _ => return self.emitter.fail("expected an integer type after `unsigned`"),
            },
            "vector" | "matrix" => self.parse_nested(|translator| translator.parse_template(name == "matrix"))?,
            "Texture2D" if self.accept("<") => {
                _ = self.accept("unorm");
                let element = self.parse_nested(Self::expect_type)?;
                self.expect(">")?;
                match element {
                    Type::Numeric(Scalar::Float, shape @ (Shape::Scalar | Shape::Vector(_))) => {
                        Type::Texture(shape.count_components())
                    }
                    _ => Type::Unsupported("Texture2D of integers"),
                }
            }
            "Texture2D" => Type::Texture(4),
            _ if let Some(object) = UNSUPPORTED_OBJECTS.split(' ').find(|object| *object == name) => {
                self.skip_group("<", ">")?;
                Type::Unsupported(object)
            }
            _ if name.strip_prefix("double").and_then(parse_shape).is_some() => {
                return Err(self.emitter.make_error(Code::Unsupported, "no dialect can express `double`"));
            }
            _ => return Ok(parse_numeric_name(name)),
        }))
    }

    /// What follows `vector` or `matrix`.
    fn parse_template(&mut self, is_matrix: bool) -> Result<Type> {
        let (mut scalar, mut dimensions) = (Scalar::Float, [4, 4]);
        if self.accept("<") {
            let Type::Numeric(element, Shape::Scalar) = self.expect_type()? else {
                return self.emitter.fail("the component type of a vector or a matrix is a scalar");
            };
            scalar = element;
            for dimension in &mut dimensions[..=usize::from(is_matrix)] {
                self.expect(",")?;
                // One token, since `>` is also an operator.
                let value = self.parse_atom()?;
                *dimension = self.get_dimension(&value, 4)?;
            }
            self.expect(">")?;
        }
        let [first, second] = dimensions;
        Ok(Type::Numeric(scalar, if is_matrix { Shape::Matrix(first, second) } else { Shape::Vector(first) }))
    }

    fn get_dimension(&self, value: &Value, maximum: usize) -> Result<usize> {
        let literal = value.get_literal().filter(|_| value.ty.count_components() == 1);
        match literal.map(|literal| literal.to_f64() as usize) {
            Some(count @ 1..) if count <= maximum => Ok(count),
            _ => self.emitter.fail(format!("a dimension is a constant scalar from 1 to {maximum}")),
        }
    }

    /// Applies any `[N]` that follow to `element`.
    pub(super) fn parse_array_dimensions(&mut self, element: Type) -> Result<Type> {
        if !self.accept("[") {
            return Ok(element);
        }
        let length = self.parse_expression()?;
        let length = self.get_dimension(&length, limits::HLSL_TYPE_COMPONENTS)?;
        self.expect("]")?;
        let element = self.parse_nested(|translator| translator.parse_array_dimensions(element))?;
        self.make_array_type(element, length)
    }

    pub(super) fn make_array_type(&self, element: Type, length: usize) -> Result<Type> {
        if element == Type::Void || element.count_components() == 0 {
            return self.emitter.fail(format!("an array cannot have elements of the type `{element}`"));
        }
        self.check_type_size(Type::Array(Rc::new(element), length))
    }

    fn check_type_size(&self, ty: Type) -> Result<Type> {
        let (component_limit, depth_limit) = (limits::HLSL_TYPE_COMPONENTS, limits::HLSL_TYPE_NESTING);
        if ty.count_components() > component_limit || ty.get_nesting_depth() > depth_limit {
            let message = format!("the type is over the limit of {component_limit} components or {depth_limit} levels");
            return Err(self.emitter.make_error(Code::Limit, message));
        }
        Ok(ty)
    }

    /// What follows `struct`.
    fn parse_struct(&mut self) -> Result<Type> {
        let name = if self.peek() == "{" { "" } else { self.expect_identifier()? };
        if let Some(Symbol::Type(ty @ Type::Struct(_))) = self.scopes.find(name).filter(|_| self.peek() != "{") {
            return Ok(ty.clone());
        }
        self.expect("{")?;
        let mut definition = StructType {
            name: format!("{}{name}", self.scopes.prefix),
            glsl_name: self.make_glsl_name(name),
            ..StructType::default()
        };
        // A method may use any field and any other method, so its tokens are parsed after the struct's.
        let mut method_starts = Vec::new();
        while !self.accept("}") {
            let start = self.index;
            if self.skip_method()? {
                method_starts.push(start);
            } else if !self.accept(";") {
                self.parse_fields(&mut definition)?;
            }
        }
        if !self.is_external {
            let members =
                definition.fields.iter().map(|field| format!("{} {};", field.ty.get_glsl_name(), field.glsl_name));
            let members = members.reduce(|text, member| text + member.as_str()).unwrap_or("float unused;".into());
            _ = writeln!(self.globals, "struct {} {{ {members} }};", definition.glsl_name);
        }
        let ty = self.check_type_size(Type::Struct(Rc::new(definition)))?;
        if !name.is_empty() {
            self.declare(name, Symbol::Type(ty.clone()))?;
        }
        self.parse_methods(name, &ty, &method_starts).map(|()| ty)
    }

    fn skip_method(&mut self) -> Result<bool> {
        let end =
            self.tokens[self.index..].iter().find(|token| matches!(token.text, "(" | ";" | "{" | "[" | ":" | "}"));
        if end.is_none_or(|token| token.text != "(") {
            return Ok(false);
        }
        while !self.skip_group("{", "}")? {
            if matches!(self.advance(), "" | ";") {
                return self.emitter.fail("a method needs its body inside the struct");
            }
        }
        Ok(true)
    }

    fn parse_fields(&mut self, definition: &mut StructType) -> Result<()> {
        let is_static = self.parse_modifiers().is_static;
        let base_type = self.expect_type()?;
        loop {
            let name = self.expect_identifier()?;
            let ty = self.parse_array_dimensions(base_type.clone())?;
            self.skip_semantics()?;
            if is_static || !ty.is_data() || ty.count_components() == 0 {
                let message = format!("`{name}`: a field cannot be static, an object or an empty struct");
                return Err(self.emitter.make_error(Code::Unsupported, message));
            }
            if definition.field_indices.insert(name.into(), definition.fields.len()).is_some() {
                return self.emitter.fail(format!("`{name}`: the struct already has such a field"));
            }
            let offset = definition.component_count;
            definition.component_count += ty.count_components();
            definition.nesting_depth = definition.nesting_depth.max(1 + ty.get_nesting_depth());
            definition.fields.push(Field { name: name.into(), glsl_name: self.make_glsl_name(name), ty, offset });
            if !self.accept(",") {
                return self.expect(";");
            }
        }
    }
}
