//! Which rows of a long list to draw, given the part of it that is in sight.

use std::collections::BTreeSet;
use std::ops::Range;

/// A list of no more rows than this is drawn whole, so that the browser's search finds them all.
pub const SHORT: usize = 40;
/// In pixels, each way. Scrolling, or the focus, comes to rows that are already there.
const MARGIN: f64 = 160.0;
/// Until anything has been measured.
const GUESSED_HEIGHT: f64 = 32.0;
const GUESSED_SIGHT: Range<f64> = 0.0..320.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Row(usize),
    /// It stands for rows that are not drawn, and is as many pixels high.
    Gap(f64),
}

impl Piece {
    /// But for the fractions of a pixel by which one measuring differs from the next.
    pub fn are_alike(left: &[Self], right: &[Self]) -> bool {
        let is_alike = |pair: (&Self, &Self)| match pair {
            (Self::Gap(left), Self::Gap(right)) => (left - right).abs() < 1.0,
            (left, right) => left == right,
        };
        left.len() == right.len() && left.iter().zip(right).all(is_alike)
    }
}

#[derive(Default)]
pub struct Window {
    /// By row, as last drawn. Rows may differ, and most have never been seen.
    heights: Vec<Option<f32>>,
    /// What those others are taken to be. It is settled once, or the list would shift as it scrolls.
    usual_height: Option<f64>,
    /// In pixels from the list's top.
    sight: Option<Range<f64>>,
    focused: Option<usize>,
}

impl Window {
    /// All that is in sight, the row with the focus and its neighbours, and the rows `kept`.
    pub fn pieces(&self, count: usize, kept: &[usize]) -> Vec<Piece> {
        if count <= SHORT {
            return (0..count).map(Piece::Row).collect();
        }
        let mut rows: BTreeSet<usize> = self.rows_in_sight(count).collect();
        rows.extend(
            self.focused
                .into_iter()
                .flat_map(|row| row.saturating_sub(1)..=row + 1)
                .chain(kept.iter().copied()),
        );
        let gap = |rows: Range<usize>| (!rows.is_empty()).then(|| Piece::Gap(self.height_of(rows)));
        let (mut pieces, mut next) = (Vec::new(), 0);
        for &row in rows.range(..count) {
            pieces.extend(gap(next..row).into_iter().chain([Piece::Row(row)]));
            next = row + 1;
        }
        pieces.extend(gap(next..count));
        pieces
    }

    /// `heights` are those of the pieces `drawn`, and `focused` is a place among them.
    pub fn measure(&mut self, drawn: &[Piece], heights: &[f64], sight: Range<f64>, focused: Option<usize>) {
        let row_at = |place: usize| match drawn.get(place) {
            Some(&Piece::Row(row)) => Some(row),
            _ => None,
        };
        // A list that is hidden has no heights.
        let seen = heights.iter().enumerate().filter(|(_, height)| **height > 0.0);
        let mut seen: Vec<(usize, f64)> =
            seen.filter_map(|(place, &height)| Some((row_at(place)?, height))).collect();
        for &(row, height) in &seen {
            self.heights.resize(self.heights.len().max(row + 1), None);
            self.heights[row] = Some(height as f32);
        }
        if self.usual_height.is_none() {
            seen.sort_by(|left, right| left.1.total_cmp(&right.1));
            self.usual_height = seen.get(seen.len() / 2).map(|&(_, height)| height);
        }
        (self.sight, self.focused) = (Some(sight), focused.and_then(row_at));
    }

    /// A list that is out of sight keeps the rows of its nearer end, for a screen reader to come to.
    fn rows_in_sight(&self, count: usize) -> Range<usize> {
        let sight = self.sight.clone().unwrap_or(GUESSED_SIGHT);
        let top = sight.start.min(self.height_of(0..count) - (sight.end - sight.start)).max(0.0);
        let bottom = top + (sight.end - sight.start);
        let (mut first, mut end, mut level) = (0, 0, 0.0);
        while end < count && level < bottom + MARGIN {
            level += self.height_of(end..end + 1);
            end += 1;
            if level <= top - MARGIN {
                first = end;
            }
        }
        first..end
    }

    fn height_of(&self, rows: Range<usize>) -> f64 {
        let usual = self.usual_height.unwrap_or(GUESSED_HEIGHT);
        let measured = self.heights.iter().take(rows.end).skip(rows.start).flatten();
        usual * rows.len() as f64 + measured.map(|&height| f64::from(height) - usual).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After rows of 20 pixels have been seen from the top, it is scrolled to `top`.
    fn scrolled(top: f64, focused: Option<usize>) -> Window {
        let mut window = Window::default();
        let drawn = window.pieces(20_000, &[]);
        window.measure(&drawn, &vec![20.0; drawn.len()], top..top + 200.0, focused);
        window
    }

    fn rows(pieces: &[Piece]) -> Vec<usize> {
        pieces
            .iter()
            .filter_map(|piece| if let Piece::Row(row) = piece { Some(*row) } else { None })
            .collect()
    }

    #[test]
    fn gaps_stand_for_the_rows_that_are_out_of_sight() {
        let pieces = scrolled(2000.0, None).pieces(20_000, &[]);
        assert_eq!(rows(&pieces), Vec::from_iter(92..118));
        assert_eq!([pieces[0], pieces[27]], [Piece::Gap(92.0 * 20.0), Piece::Gap(19_882.0 * 20.0)]);
    }

    #[test]
    fn the_focus_and_the_kept_row_stay_drawn() {
        let drawn = rows(&scrolled(2000.0, Some(3)).pieces(20_000, &[19_999]));
        assert_eq!((&drawn[..4], drawn.last()), (&[2, 3, 4, 92][..], Some(&19_999)));
    }

    #[test]
    fn a_list_that_has_shrunk_from_under_the_view_shows_its_end() {
        assert_eq!(rows(&scrolled(300_000.0, None).pieces(100, &[])), Vec::from_iter(82..100));
    }
}
