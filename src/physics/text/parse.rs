//! Scene text to a [`Document`]. The grammar has a fixed depth, so nothing here recurses.

use std::{collections::BTreeSet, str::FromStr};

use super::{
    Component, Document, Entity, Field, Problem, Span, Value, excerpt, is_name,
    tokens::{Token, Tokens},
};

impl FromStr for Document {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let mut parser = Parser::new(text);
        let (mut entities, mut names) = (Vec::new(), BTreeSet::new());
        loop {
            let entity = match parser.tokens.next()? {
                Token::End => return Ok(Self { entities }),
                Token::Word(word) if word.eq_ignore_ascii_case("entity") => parser.entity()?,
                _ => return Err(parser.expected("`entity`")),
            };
            if !names.insert(entity.name.clone()) {
                let cause = format!("a second entity is called `{}`", excerpt(&entity.name));
                return Err(Problem::at(text, entity.span.0.start, cause + ": rename one"));
            }
            entities.push(entity);
        }
    }
}

impl FromStr for Value {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let mut parser = Parser::new(text);
        let (value, _) = parser.value()?;
        parser.require(Token::End, "the end of the value")?;
        Ok(value)
    }
}

/// The inside of a component, without its braces.
pub fn parse_fields(text: &str) -> Result<Vec<Field>, Problem> {
    Parser::new(text).fields(Token::End)
}

struct Parser<'a> {
    text: &'a str,
    tokens: Tokens<'a>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, tokens: Tokens::new(text) }
    }

    fn entity(&mut self) -> Result<Entity, Problem> {
        let start = self.tokens.span().start;
        let name = match self.tokens.next()? {
            Token::Word(name) => name.to_owned(),
            Token::Text(name) if !name.is_empty() => name,
            _ => return Err(self.expected("the entity's name")),
        };
        self.require(Token::Mark('{'), "`{` (a name with spaces needs quotes)")?;
        let mut components = Vec::new();
        loop {
            match self.tokens.next()? {
                Token::Mark('}') => {
                    return Ok(Entity { name, components, span: self.since(start) });
                }
                Token::Word(word) if word.eq_ignore_ascii_case("entity") => {
                    return Err(self.expected("the `}` of the entity above, as none may nest"));
                }
                Token::Word(kind) if is_name(kind) => components.push(self.component(kind)?),
                _ => return Err(self.expected("a component's name or `}`")),
            }
        }
    }

    fn component(&mut self, name: &str) -> Result<Component, Problem> {
        let start = self.tokens.span().start;
        self.require(Token::Mark('{'), "`{` after the component's name")?;
        let fields = self.fields(Token::Mark('}'))?;
        Ok(Component { name: name.to_owned(), fields, span: self.since(start) })
    }

    fn fields(&mut self, end: Token) -> Result<Vec<Field>, Problem> {
        let mut fields = Vec::new();
        loop {
            match self.tokens.next()? {
                token if token == end => return Ok(fields),
                Token::Word(name) if is_name(name) => {
                    let name_span = Span(self.tokens.span());
                    let (value, value_span) = self.value()?;
                    fields.push(Field { name: name.to_owned(), value, name_span, value_span });
                }
                Token::Mark(',' | ';') => {
                    let hint = "(only spaces part fields, and decimals take a point)";
                    return Err(self.expected(&format!("a field's name {hint}")));
                }
                _ if end == Token::End => return Err(self.expected("a field's name")),
                _ => return Err(self.expected("a field's name or `}`")),
            }
        }
    }

    fn value(&mut self) -> Result<(Value, Span), Problem> {
        let first = self.tokens.next()?;
        let start = self.tokens.span().start;
        let value = match first {
            Token::Word(word) if word.eq_ignore_ascii_case("true") => Value::Flag(true),
            Token::Word(word) if word.eq_ignore_ascii_case("false") => Value::Flag(false),
            Token::Text(text) => Value::Text(text),
            Token::Mark('(') => Value::Tuple(self.items(')', "a number", number)?),
            Token::Mark('[') => Value::List(self.items(']', "a quoted string", string)?),
            Token::Mark('{') => return Err(self.expected("a value, as components do not nest")),
            other => Value::Number(number(other).ok_or_else(|| {
                self.expected("a number, `true`, `false`, a \"string\", a (tuple) or a [list]")
            })?),
        };
        Ok((value, self.since(start)))
    }

    /// What stands between commas, up to `close`.
    fn items<T>(
        &mut self,
        close: char,
        what: &str,
        item: impl Fn(Token) -> Option<T>,
    ) -> Result<Vec<T>, Problem> {
        let mut items = Vec::new();
        loop {
            match self.tokens.next()? {
                Token::Mark(mark) if mark == close => return Ok(items),
                token => items.push(item(token).ok_or_else(|| self.expected(what))?),
            }
            match self.tokens.next()? {
                Token::Mark(mark) if mark == close => return Ok(items),
                Token::Mark(',') => {}
                _ => return Err(self.expected(&format!("`,` or `{close}`"))),
            }
        }
    }

    fn require(&mut self, token: Token, what: &str) -> Result<(), Problem> {
        if self.tokens.next()? == token { Ok(()) } else { Err(self.expected(what)) }
    }

    fn since(&self, start: usize) -> Span {
        Span(start..self.tokens.span().end)
    }

    /// The error for a last token that is not `what`.
    fn expected(&self, what: &str) -> Problem {
        let span = self.tokens.span();
        let cause = match &self.text[span.clone()] {
            "" => format!("expected {what}, but the text ends"),
            found if found.starts_with(char::is_control) => {
                let code = found.escape_unicode();
                format!("expected {what}, but found the control character {code}")
            }
            found => format!("expected {what}, but found `{}`", excerpt(found)),
        };
        Problem::at(self.text, span.start, cause)
    }
}

fn number(token: Token) -> Option<f64> {
    let Token::Word(word) = token else { return None };
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

fn string(token: Token) -> Option<String> {
    if let Token::Text(text) = token { Some(text) } else { None }
}
