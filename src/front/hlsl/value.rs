//! A typed GLSL expression with no side effect.

use std::rc::Rc;

use super::literal::Literal;
use super::types::{Shape, Type};

pub const COMPONENT_NAMES: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A constant, a temporary or an object, which no later assignment changes.
    Immutable,
    /// A variable or a fixed part of one, which costs nothing to repeat.
    Variable,
    Computed,
}

#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    /// Binds as tightly as a postfix expression.
    pub code: String,
    pub form: Form,
    /// All components, by rows.
    pub literals: Option<Rc<[Literal]>>,
    pub lvalue: Option<Lvalue>,
    /// It is a literal from 2^31 with no suffix, which Direct3D's compilers convert to different floats.
    pub is_wrapped_literal: bool,
}

/// Where an assignment to a value goes.
#[derive(Clone)]
pub struct Lvalue {
    /// A variable's name, then its accessors.
    pub path: Vec<Accessor>,
    /// For a swizzle of a matrix, what follows `path` for each component.
    pub elements: Vec<String>,
}

#[derive(Clone)]
pub enum Accessor {
    Fixed(String),
    /// The code of an index that an assignment could change.
    Index(String),
}

impl Lvalue {
    pub fn to_glsl(&self) -> String {
        let format_accessor = |accessor: &Accessor| match accessor {
            Accessor::Fixed(text) => text.clone(),
            Accessor::Index(index) => format!("[{index}]"),
        };
        self.path.iter().map(format_accessor).collect()
    }
}

impl From<Literal> for Value {
    fn from(literal: Literal) -> Self {
        Self::from_literals(Type::Numeric(literal.get_scalar(), Shape::Scalar), &[literal])
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Literal::Float(number).into()
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Literal::Int(number).into()
    }
}

impl Value {
    pub fn new(ty: Type, code: String, form: Form) -> Self {
        Self { ty, code, form, literals: None, lvalue: None, is_wrapped_literal: false }
    }

    /// A texture that is not assigned yet, or a sampler.
    pub fn make_empty(ty: Type) -> Self {
        Self::new(ty, String::new(), Form::Immutable)
    }

    pub fn make_void() -> Self {
        Self::make_empty(Type::Void)
    }

    pub fn make_variable(ty: Type, name: String) -> Self {
        let lvalue = Lvalue { path: vec![Accessor::Fixed(name.clone())], elements: Vec::new() };
        Self { lvalue: Some(lvalue), ..Self::new(ty, name, Form::Variable) }
    }

    /// `literals` have the types of the components of `ty`.
    pub fn from_literals(ty: Type, literals: &[Literal]) -> Self {
        let code = format_constructor(&ty, &mut literals.iter().map(|literal| literal.to_glsl()));
        Self { literals: Some(literals.into()), ..Self::new(ty, code, Form::Immutable) }
    }

    /// `components` are scalars of the types of the components of `ty`.
    pub fn from_components(ty: Type, components: Vec<Self>) -> Self {
        if let Some(literals) = components.iter().map(Self::get_literal).collect::<Option<Vec<_>>>() {
            return Self::from_literals(ty, &literals);
        }
        let code = format_constructor(&ty, &mut components.into_iter().map(|component| component.code));
        Self::new(ty, code, Form::Computed)
    }

    /// `parts` have exactly the components of `ty`, in a form that a GLSL constructor takes.
    pub fn from_parts(ty: Type, parts: &[Self]) -> Self {
        let arguments = Vec::from_iter(parts.iter().map(|part| part.code.as_str())).join(", ");
        let literals = parts.iter().map(|part| part.literals.as_deref()).collect::<Option<Vec<_>>>();
        let form = if literals.is_some() { Form::Immutable } else { Form::Computed };
        let code = format!("{}({arguments})", ty.get_glsl_name());
        Self { literals: literals.map(|parts| parts.concat().into()), ..Self::new(ty, code, form) }
    }

    /// Its first component, if it is constant.
    pub fn get_literal(&self) -> Option<Literal> {
        self.literals.as_ref()?.first().copied()
    }

    pub fn into_rvalue(self) -> Self {
        Self { lvalue: None, ..self }
    }

    /// A variable that is declared `const`.
    pub fn into_immutable(self) -> Self {
        Self { form: Form::Immutable, ..self.into_rvalue() }
    }

    /// A field, an element, a row or a component.
    pub fn get_part(&self, index: usize) -> Self {
        let (ty, offset) = self.ty.get_part(index);
        if let Some(literals) = &self.literals {
            let end = offset + ty.count_components();
            return Self::from_literals(ty, &literals[offset..end]);
        }
        let suffix = match &self.ty {
            Type::Struct(definition) => format!(".{}", definition.fields[index].glsl_name),
            Type::Numeric(_, Shape::Scalar | Shape::Vector(1)) => String::new(),
            Type::Numeric(_, Shape::Vector(_)) => format!(".{}", COMPONENT_NAMES[index]),
            _ => format!("[{index}]"),
        };
        self.select_components(ty, suffix, &[index])
    }

    /// `suffix` is the GLSL accessor of the parts at `indices`.
    pub fn select_components(&self, ty: Type, suffix: String, indices: &[usize]) -> Self {
        let code = format!("{}{suffix}", self.code);
        let mut lvalue = self.lvalue.clone();
        match &mut lvalue {
            Some(Lvalue { path, elements }) if elements.is_empty() => path.push(Accessor::Fixed(suffix)),
            Some(Lvalue { elements, .. }) => *elements = indices.iter().map(|&index| elements[index].clone()).collect(),
            None => {}
        }
        Self { lvalue, ..Self::new(ty, code, self.form) }
    }
}

fn format_constructor(ty: &Type, components: &mut dyn Iterator<Item = String>) -> String {
    match (ty, ty.count_parts()) {
        // GLSL has no empty struct, so it has one unused member.
        (Type::Struct(definition), 0) => format!("{}(0.0)", definition.glsl_name),
        (_, 0) => components.next().expect("there is one for each component of the type"),
        (_, part_count) => {
            let parts =
                Vec::from_iter((0..part_count).map(|index| format_constructor(&ty.get_part(index).0, components)));
            format!("{}({})", ty.get_glsl_name(), parts.join(", "))
        }
    }
}
