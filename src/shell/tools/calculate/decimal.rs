//! Decimal numbers of any length for bc, by the methods taught at school. Results are cut, never rounded.

use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Debug, Default)]
pub struct Decimal {
    negative: bool,
    /// Least significant first, without leading zeros, so zero has none.
    digits: Vec<i32>,
    /// How many digits follow the point.
    pub scale: usize,
}

impl Decimal {
    /// Reads digits with at most one point.
    pub fn parse(text: &str) -> Self {
        let digits =
            text.bytes().rev().filter(u8::is_ascii_digit).map(|digit| i32::from(digit - b'0')).collect();
        Self::new(false, digits, text.split_once('.').map_or(0, |(_, fraction)| fraction.len()))
    }

    pub fn whole(number: usize) -> Self {
        Self::parse(&number.to_string())
    }

    /// Carries and borrows until each digit is from 0 to 9. The whole must not be below zero.
    fn new(negative: bool, mut digits: Vec<i32>, scale: usize) -> Self {
        let mut carry = 0;
        for digit in &mut digits {
            (carry, *digit) = ((*digit + carry).div_euclid(10), (*digit + carry).rem_euclid(10));
        }
        while carry > 0 {
            digits.push(carry % 10);
            carry /= 10;
        }
        while digits.pop_if(|digit| *digit == 0).is_some() {}
        Self { negative: negative && !digits.is_empty(), digits, scale }
    }

    pub fn length(&self) -> usize {
        self.digits.len().max(self.scale).max(1)
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// The whole part without its sign, or a billion if it is more.
    pub fn magnitude(&self) -> usize {
        let digits = self.digits.iter().skip(self.scale).rev();
        digits
            .fold(0, |sum: usize, &digit| sum.saturating_mul(10).saturating_add(digit as usize))
            .min(1 << 30)
    }

    pub fn rescaled(&self, scale: usize) -> Self {
        let mut digits = vec![0; scale.saturating_sub(self.scale)];
        digits.extend(self.digits.iter().skip(self.scale.saturating_sub(scale)));
        Self::new(self.negative, digits, scale)
    }

    pub fn negated(&self) -> Self {
        Self::new(!self.negative, self.digits.clone(), self.scale)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let scale = self.scale.max(other.scale);
        let (mut larger, mut smaller) = (self.rescaled(scale), other.rescaled(scale));
        if larger.compare_digits(&smaller).is_lt() {
            (larger, smaller) = (smaller, larger);
        }
        for (digit, added) in larger.digits.iter_mut().zip(smaller.digits) {
            *digit += if larger.negative == smaller.negative { added } else { -added };
        }
        Self::new(larger.negative, larger.digits, scale)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    /// Exact.
    pub fn times(&self, other: &Self) -> Self {
        let mut digits = vec![0; self.digits.len() + other.digits.len()];
        for (place, left) in self.digits.iter().enumerate() {
            for (digit, right) in digits[place..].iter_mut().zip(&other.digits) {
                *digit += left * right;
            }
        }
        Self::new(self.negative != other.negative, digits, self.scale + other.scale)
    }

    /// `None` when `other` is zero.
    pub fn over(&self, other: &Self, scale: usize) -> Option<Self> {
        let divisor = Some(Self::new(false, other.digits.clone(), 0)).filter(|divisor| !divisor.is_zero())?;
        let (mut digits, mut remainder) = (self.rescaled(scale + other.scale).digits, Self::default());
        for digit in digits.iter_mut().rev() {
            remainder = Self::new(false, [&[*digit], &remainder.digits[..]].concat(), 0);
            *digit = 0;
            while remainder.compare_digits(&divisor).is_ge() {
                remainder = remainder.minus(&divisor);
                *digit += 1;
            }
        }
        Some(Self::new(self.negative != other.negative, digits, scale))
    }

    /// Settles one digit at a time, from the most significant.
    pub fn square_root(&self, scale: usize) -> Self {
        let square = self.rescaled(2 * scale);
        let mut root = Self { negative: false, digits: vec![0; square.digits.len().div_ceil(2)], scale };
        for place in (0..root.digits.len()).rev() {
            for step in [8, 4, 2, 1] {
                root.digits[place] += step;
                if root.digits[place] > 9 || root.times(&root).compare_digits(&square).is_gt() {
                    root.digits[place] -= step;
                }
            }
        }
        root.rescaled(scale)
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let difference = self.minus(other);
        if difference.negative { Ordering::Less } else { difference.digits.len().cmp(&0) }
    }

    fn compare_digits(&self, other: &Self) -> Ordering {
        self.digits
            .len()
            .cmp(&other.digits.len())
            .then_with(|| self.digits.iter().rev().cmp(other.digits.iter().rev()))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() {
            return formatter.write_str("0");
        }
        formatter.write_str(if self.negative { "-" } else { "" })?;
        (0..self.length()).rev().try_for_each(|place| {
            let point = if place + 1 == self.scale { "." } else { "" };
            write!(formatter, "{point}{}", self.digits.get(place).unwrap_or(&0))
        })
    }
}
