//! What a variable can hold, in any language.

use std::any::Any;
use std::rc::Rc;

/// Text may have holes.
#[derive(Clone, PartialEq)]
pub enum Value {
    Text(Rc<str>),
    /// An array, or the positional parameters.
    List(Rc<[String]>),
    /// A shell option, or a truth value that is certain.
    Switch(Position),
    /// `None`, `null` or `undefined`.
    Nothing,
    /// Something that only its own language understands, such as a function.
    Other(Foreign),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Off,
    On,
}

impl From<bool> for Position {
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Off }
    }
}

/// A value of a type that is not known here, with the means to compare it.
#[derive(Clone)]
pub struct Foreign {
    value: Rc<dyn Any>,
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

impl PartialEq for Foreign {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.value, &other.value) || (self.equals)(&*self.value, &*other.value)
    }
}

impl Value {
    pub fn other<T: PartialEq + 'static>(value: Rc<T>) -> Self {
        let equals = |a: &dyn Any, b: &dyn Any| a.downcast_ref::<T>() == b.downcast_ref::<T>();
        Self::Other(Foreign { value, equals })
    }

    /// What [`Self::other`] was given, if that was of this type.
    pub fn as_other<T: 'static>(&self) -> Option<Rc<T>> {
        match self {
            Self::Other(foreign) => Rc::clone(&foreign.value).downcast().ok(),
            _ => None,
        }
    }

    /// As a program would get it. Of a list, that is the first item.
    pub fn text(&self) -> Rc<str> {
        match self {
            Self::Text(text) => Rc::clone(text),
            Self::List(items) => items.first().map_or("", String::as_str).into(),
            Self::Switch(Position::On) => "true".into(),
            Self::Switch(Position::Off) => "false".into(),
            Self::Nothing | Self::Other(_) => "".into(),
        }
    }

    /// The items of a list. Any other value is one item, or none if it is empty.
    pub fn items(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.to_vec(),
            other if other.text().is_empty() => Vec::new(),
            other => vec![other.text().to_string()],
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Vec<String>> for Value {
    fn from(items: Vec<String>) -> Self {
        Self::List(items.into())
    }
}
