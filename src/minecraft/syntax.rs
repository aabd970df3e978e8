//! Checks the syntax of the functions that Iris parses and then removes, which no compiler sees.

use super::outline::{is_qualifier, skip_brackets};
use crate::base::{Code, limits};
use crate::preprocess::{Location, Result, Token, TokenKind, get_precedence};

const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

/// `tokens` are one prototype or definition, and not empty.
pub fn check_function<'a>(tokens: &'a [Token<'a>]) -> Result<()> {
    let mut parser = Parser { tokens, end: tokens[tokens.len() - 1].location, depth: 0 };
    parser.parse_type()?;
    parser.expect_identifier()?;
    parser.parse_parameters()?;
    if parser.peek() == "{" { parser.parse_statement() } else { parser.expect(";") }
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    end: Location,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.first().map_or("", |token| token.text)
    }

    fn accept_if(&mut self, predicate: impl FnOnce(&Token) -> bool) -> bool {
        self.tokens.first().is_some_and(predicate) && self.tokens.split_off_first().is_some()
    }

    fn accept(&mut self, text: &str) -> bool {
        self.accept_if(|token| token.text == text)
    }

    fn accept_identifier(&mut self) -> bool {
        self.accept_if(|token| token.kind == TokenKind::Identifier)
    }

    fn get_location(&self) -> Location {
        self.tokens.first().map_or(self.end, |token| token.location)
    }

    fn report_unexpected(&self, expected: &str) -> Result<()> {
        let actual = self.tokens.first().map_or("the end of the stage".into(), |token| format!("`{}`", token.text));
        Err(self.get_location().error(Code::Glsl, format!("syntax error: expected {expected}, and found {actual}")))
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) { Ok(()) } else { self.report_unexpected(&format!("`{text}`")) }
    }

    fn expect_identifier(&mut self) -> Result<()> {
        if self.accept_identifier() { Ok(()) } else { self.report_unexpected("an identifier") }
    }

    fn parse_nested(&mut self, parse: fn(&mut Self) -> Result<()>) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::PACK_CODE_NESTING {
            let message = format!("the code nests deeper than the limit of {}", limits::PACK_CODE_NESTING);
            return Err(self.get_location().error(Code::Limit, message));
        }
        parse(self).map(|()| self.depth -= 1)
    }

    /// Parses elements with commas between them, and then `closer`.
    fn parse_list(&mut self, closer: &str, parse_element: fn(&mut Self) -> Result<()>) -> Result<()> {
        while !self.accept(closer) {
            self.parse_nested(parse_element)?;
            // Only an initialiser list may end in a comma.
            if !self.accept(",") {
                return self.expect(closer);
            } else if closer != "}" && self.peek() == closer {
                return self.report_unexpected("an expression");
            }
        }
        Ok(())
    }

    fn parse_subscripts(&mut self) -> Result<()> {
        while self.accept("[") {
            self.parse_list("]", Self::parse_assignment)?;
        }
        Ok(())
    }

    fn parse_type(&mut self) -> Result<()> {
        while self.accept_if(|token| is_qualifier(token.text)) {}
        if self.accept("struct") {
            self.accept_identifier();
            return self.parse_nested(Self::parse_statement);
        }
        self.expect_identifier()?;
        self.parse_subscripts()
    }

    fn parse_parameters(&mut self) -> Result<()> {
        self.expect("(")?;
        self.parse_list(")", |parser| {
            parser.parse_type()?;
            parser.accept_identifier();
            parser.parse_subscripts()
        })
    }

    fn parse_statement(&mut self) -> Result<()> {
        // An attribute, such as `[[unroll]]`.
        if self.peek() == "[" {
            self.tokens = skip_brackets(self.tokens);
        }
        let keyword = self.peek();
        let rest = self.tokens;
        self.tokens.split_off_first();
        match keyword {
            "{" => {
                while !self.accept("}") {
                    self.parse_nested(Self::parse_statement)?;
                }
                Ok(())
            }
            // A chain of `else if` does not count as nesting.
            "if" => loop {
                self.parse_controlled_statement()?;
                if !self.accept("else") {
                    return Ok(());
                } else if !self.accept("if") {
                    return self.parse_nested(Self::parse_statement);
                }
            },
            "while" | "switch" => self.parse_controlled_statement(),
            "for" => {
                self.expect("(")?;
                self.parse_clause(";")?;
                self.parse_clause(";")?;
                self.parse_clause(")")?;
                self.parse_nested(Self::parse_statement)
            }
            "do" => {
                self.parse_nested(Self::parse_statement)?;
                self.expect("while")?;
                self.parse_clause(";")
            }
            "case" | "default" => self.parse_list(":", Self::parse_assignment),
            "return" => self.parse_list(";", Self::parse_assignment),
            "break" | "continue" | "discard" => self.expect(";"),
            "precision" => self.parse_type().and_then(|()| self.expect(";")),
            _ => {
                self.tokens = rest;
                if keyword == "else" { self.report_unexpected("a statement") } else { self.parse_clause(";") }
            }
        }
    }

    fn parse_controlled_statement(&mut self) -> Result<()> {
        self.expect("(")?;
        self.parse_clause(")")?;
        self.parse_nested(Self::parse_statement)
    }

    /// Parses a declaration, an expression or nothing, and then `closer`.
    fn parse_clause(&mut self, closer: &str) -> Result<()> {
        if let [Token { kind: TokenKind::Identifier, .. }, after @ ..] = self.tokens {
            let mut after = after;
            while after.first().is_some_and(|token| token.text == "[") {
                after = skip_brackets(after);
            }
            if self.peek() == "struct" || after.first().is_some_and(|token| token.kind == TokenKind::Identifier) {
                self.parse_type()?;
                return self.parse_list(closer, Self::parse_declarator);
            }
        }
        self.parse_list(closer, Self::parse_assignment)
    }

    fn parse_declarator(&mut self) -> Result<()> {
        self.expect_identifier()?;
        if self.peek() == "(" {
            return self.parse_parameters();
        }
        self.parse_subscripts()?;
        if self.accept("=") { self.parse_initializer() } else { Ok(()) }
    }

    fn parse_initializer(&mut self) -> Result<()> {
        if self.accept("{") { self.parse_list("}", Self::parse_initializer) } else { self.parse_assignment() }
    }

    /// Precedence does not matter to validity, so this takes operands and binary operators in turn.
    fn parse_assignment(&mut self) -> Result<()> {
        let is_binary = |text: &str| get_precedence(text).is_some() || text == "^^" || ASSIGNMENTS.contains(&text);
        loop {
            self.parse_operand()?;
            if self.accept("?") {
                self.parse_list(":", Self::parse_assignment)?;
            } else if !self.accept_if(|token| is_binary(token.text)) {
                return Ok(());
            }
        }
    }

    fn parse_operand(&mut self) -> Result<()> {
        while self.accept_if(|token| matches!(token.text, "+" | "-" | "!" | "~" | "++" | "--")) {}
        if self.accept("(") {
            self.parse_list(")", Self::parse_assignment)?;
        } else if !self.accept_if(|token| matches!(token.kind, TokenKind::Identifier | TokenKind::Number)) {
            return self.report_unexpected("an expression");
        }
        loop {
            self.parse_subscripts()?;
            if self.accept("(") {
                self.parse_list(")", Self::parse_assignment)?;
            } else if self.accept(".") {
                self.expect_identifier()?;
            } else if !self.accept("++") && !self.accept("--") {
                return Ok(());
            }
        }
    }
}
