//! A shell's variables. Locals shadow in place and are put back when their scope ends, as scope is dynamic.

use std::rc::Rc;

use rpds::RedBlackTreeMap;

#[derive(Clone, Default)]
pub struct Variables {
    visible: RedBlackTreeMap<Rc<str>, Variable>,
    scopes: Rc<Vec<Scope>>,
    /// The state of `$RANDOM`, kept here so that it is rolled back with the rest.
    pub random: u32,
    /// The bytes stored since they were last all counted.
    uncounted: usize,
}

/// What a variable or an element takes besides its text.
const ENTRY_BYTES: usize = 96;

#[derive(Clone)]
struct Scope {
    is_function: bool,
    shadowed: Vec<(Rc<str>, Option<Variable>)>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Variable {
    pub value: Value,
    /// As `declare` spells them.
    pub attributes: Letters,
}

#[derive(Clone, Default, PartialEq)]
pub enum Value {
    /// Declared, but never assigned.
    #[default]
    Unset,
    Text(Rc<str>),
    Array(Array),
}

pub type Array = RedBlackTreeMap<Key, Rc<str>>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Index(i64),
    /// Ordered by bash's hash bucket, so that an associative array lists as it does there.
    Name {
        bucket: u32,
        name: Rc<str>,
    },
}

/// A set of ASCII letters: attributes, or options given to a builtin.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Letters(u64);

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.visible.get(name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.element(&Key::Index(0)).map(|text| &**text)
    }

    /// The variable, declared if need be.
    pub fn entry(&mut self, name: &str) -> &mut Variable {
        if !self.visible.contains_key(name) {
            self.visible.insert_mut(name.into(), Variable::default());
        }
        self.visible.get_mut(name).expect("it was just inserted")
    }

    /// Sets a value whatever the variable's attributes.
    pub fn set(&mut self, name: &str, text: &str) {
        self.entry(name).value = Value::Text(text.into());
    }

    pub fn export(&mut self, name: &str, text: &str) {
        self.set(name, text);
        self.entry(name).attributes.set('x', true);
    }

    /// Notes that `bytes` more have been stored, and now and then looks whether all hold more than `most`.
    pub fn has_outgrown(&mut self, most: usize, bytes: usize) -> bool {
        self.uncounted += ENTRY_BYTES + bytes;
        if self.uncounted < most / 2 {
            return false;
        }
        self.uncounted = 0;
        let shadowed = self.scopes.iter().flat_map(|scope| &scope.shadowed);
        let shadowed = shadowed.filter_map(|(name, variable)| Some((&**name, variable.as_ref()?)));
        let sizes = self.iter().chain(shadowed).map(|(name, variable)| name.len() + variable.bytes());
        sizes.fold(0, usize::saturating_add) > most
    }

    pub fn remove(&mut self, name: &str) {
        self.visible.remove_mut(name);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variable)> {
        self.visible.iter().map(|(name, variable)| (&**name, variable))
    }

    pub fn from_environment(environment: &[(String, String)]) -> Variables {
        let mut variables = Variables::default();
        for (name, value) in environment {
            variables.visible.insert_mut(name.as_str().into(), Variable::exported(value.as_str().into()));
        }
        variables
    }

    /// Becomes [`Self::from_environment`]. With the same names as before, it keeps the memory of the values that
    /// stay, so the tasks of an array share most of theirs.
    pub fn adopt(&mut self, environment: &[(String, String)]) {
        let before = self.visible.clone();
        if before.size() != environment.len() {
            return *self = Self::from_environment(environment);
        }
        for ((known, variable), (name, value)) in before.iter().zip(environment) {
            if **known != **name {
                return *self = Self::from_environment(environment);
            } else if !matches!(&variable.value, Value::Text(text) if **text == **value) {
                self.visible.insert_mut(known.clone(), Variable::exported(value.as_str().into()));
            }
        }
    }

    /// What a new shell gets of them. It shares their memory, since every task of a large array starts one.
    pub fn inherited(&self) -> Variables {
        let mut visible = self.visible.clone();
        for (name, variable) in &self.visible {
            match &variable.value {
                Value::Text(text) if variable.attributes.has('x') => {
                    let plain = Variable::exported(text.clone());
                    if plain.attributes != variable.attributes {
                        visible.insert_mut(name.clone(), plain);
                    }
                }
                _ => _ = visible.remove_mut(name),
            }
        }
        Variables { visible, ..Variables::default() }
    }

    pub fn environment(&self) -> Vec<(String, String)> {
        self.exported().map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
    }

    pub fn exported(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter_map(|(name, variable)| match &variable.value {
            Value::Text(text) if variable.attributes.has('x') => Some((name, &**text)),
            _ => None,
        })
    }

    /// Opens a function's scope, or that of the assignments before a command.
    pub fn push_scope(&mut self, is_function: bool) {
        Rc::make_mut(&mut self.scopes).push(Scope { is_function, shadowed: Vec::new() });
    }

    pub fn pop_scope(&mut self) {
        for (name, shadowed) in
            Rc::make_mut(&mut self.scopes).pop().into_iter().flat_map(|scope| scope.shadowed)
        {
            match shadowed {
                Some(variable) => self.visible.insert_mut(name, variable),
                None => self.remove(&name),
            }
        }
    }

    pub fn in_function(&self) -> bool {
        self.scopes.iter().any(|scope| scope.is_function)
    }

    /// Makes `name` belong to the innermost scope of the kind asked for. A function's local starts unset.
    pub fn make_local(&mut self, name: &str, to_function: bool) {
        let outer = self.get(name).cloned();
        let mut scopes = Rc::make_mut(&mut self.scopes).iter_mut();
        let Some(scope) = scopes.rfind(|scope| scope.is_function == to_function) else { return };
        if scope.shadowed.iter().any(|(shadowed, _)| &**shadowed == name) {
            return;
        }
        scope.shadowed.push((name.into(), outer.clone()));
        if to_function {
            let mut local = Variable::default();
            local.attributes.set('x', outer.is_some_and(|outer| outer.attributes.has('x')));
            *self.entry(name) = local;
        }
    }

    /// Swaps the visible variable with the global that it shadows, if it shadows one.
    pub fn swap_with_global(&mut self, name: &str) {
        let mut shadowed = Rc::make_mut(&mut self.scopes).iter_mut().flat_map(|scope| &mut scope.shadowed);
        let Some((name, global)) = shadowed.find(|(shadowed, _)| &**shadowed == name) else { return };
        match std::mem::replace(global, self.visible.get(name).cloned()) {
            Some(variable) => self.visible.insert_mut(name.clone(), variable),
            None => drop(self.visible.remove_mut(name)),
        }
    }

    /// The next `$RANDOM`, by bash's generator, so that `RANDOM=42` gives the same numbers.
    pub fn next_random(&mut self) -> u32 {
        let state = if self.random == 0 { 123_459_876 } else { self.random };
        self.random = (u64::from(state) * 16_807 % 0x7fff_ffff) as u32;
        ((self.random >> 16) ^ self.random) & 0x7fff
    }
}

impl Variable {
    pub fn text(text: &str) -> Variable {
        Variable { value: Value::Text(text.into()), attributes: Letters::default() }
    }

    fn exported(text: Rc<str>) -> Variable {
        Variable { value: Value::Text(text), attributes: Letters(Letters::bit('x')) }
    }

    pub fn list(items: Vec<String>) -> Variable {
        let array = (0..).map(Key::Index).zip(items.into_iter().map(Rc::from)).collect();
        let mut variable = Variable { value: Value::Array(array), attributes: Letters::default() };
        variable.attributes.set('a', true);
        variable
    }

    /// The element that the bare name stands for.
    pub fn first_key(&self) -> Key {
        if self.attributes.has('A') { Key::named("0") } else { Key::Index(0) }
    }

    /// A scalar is its own element 0.
    pub fn element(&self, key: &Key) -> Option<&Rc<str>> {
        match &self.value {
            Value::Unset => None,
            Value::Text(text) => (*key == Key::Index(0)).then_some(text),
            Value::Array(array) => array.get(key),
        }
    }

    /// The value as an array.
    pub fn elements(&self) -> Array {
        match &self.value {
            Value::Unset => Array::new(),
            Value::Text(text) => Array::new().insert(Key::Index(0), text.clone()),
            Value::Array(array) => array.clone(),
        }
    }

    fn bytes(&self) -> usize {
        let name_bytes = |key: &Key| if let Key::Name { name, .. } = key { name.len() } else { 0 };
        self.elements().iter().map(|(key, text)| ENTRY_BYTES + name_bytes(key) + text.len()).sum()
    }

    /// One more than the highest index.
    pub fn next_index(&self) -> i64 {
        match self.elements().last() {
            Some((Key::Index(last), _)) => last.saturating_add(1),
            _ => 0,
        }
    }
}

impl Key {
    pub fn named(name: &str) -> Key {
        let fnv =
            name.bytes().fold(0x811c_9dc5_u32, |hash, byte| hash.wrapping_mul(0x0100_0193) ^ u32::from(byte));
        Key::Name { bucket: fnv % 1024, name: name.into() }
    }

    pub fn text(&self) -> Rc<str> {
        match self {
            Key::Index(index) => index.to_string().into(),
            Key::Name { name, .. } => name.clone(),
        }
    }
}

impl Letters {
    pub fn has(self, letter: char) -> bool {
        self.0 & Self::bit(letter) != 0
    }

    pub fn set(&mut self, letter: char, on: bool) {
        self.0 = if on { self.0 | Self::bit(letter) } else { self.0 & !Self::bit(letter) };
    }

    /// Those of `letters` that are in the set, in that order.
    pub fn among(self, letters: &str) -> String {
        letters.chars().filter(|&letter| self.has(letter)).collect()
    }

    fn bit(letter: char) -> u64 {
        if letter.is_ascii_alphabetic() { 1 << (letter as u8 - b'A') } else { 0 }
    }
}
