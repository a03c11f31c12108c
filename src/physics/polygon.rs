//! Convex polygons, and the clipping that gives exact areas.

use smallvec::SmallVec;

use super::Vec2;

/// An upright box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
}

impl Bounds {
    /// The box around nothing, which any union replaces.
    pub(crate) const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    /// The box of this size around `centre`.
    pub(crate) fn centred(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// The least box around some points.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().map(|at| Self { min: at, max: at }).fold(Self::EMPTY, Self::union)
    }

    /// The least box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with `margin` added on every side.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Its middle.
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Whether the boxes overlap or touch.
    pub(crate) fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// A convex polygon, anticlockwise. All but the most intricate need no allocation.
#[derive(Debug, Default, PartialEq)]
pub struct Polygon(SmallVec<[Vec2; 24]>);

// `SmallVec` would clone a corner at a time.
impl Clone for Polygon {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl From<Bounds> for Polygon {
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self(SmallVec::from_slice(&[min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]))
    }
}

impl Polygon {
    /// The convex hull of some points (Andrew's monotone chain). It is empty if they are in line.
    pub fn hull(points: impl IntoIterator<Item = Vec2>) -> Self {
        // Adding zero turns -0 into 0, which would otherwise sort apart.
        let mut points: Vec<Vec2> = points.into_iter().map(|point| point + 0.0).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut corners = SmallVec::<[Vec2; 24]>::new();
        for _lower_then_upper in 0..2 {
            let start = corners.len();
            for &point in &points {
                while let [.., a, b] = corners[start..]
                    && (b - a).as_dvec2().perp_dot((point - a).as_dvec2()) <= 0.0
                {
                    corners.pop();
                }
                corners.push(point);
            }
            corners.pop();
            points.reverse();
        }
        if corners.len() < 3 { Self::default() } else { Self(corners) }
    }

    /// Its corners, anticlockwise.
    pub fn corners(&self) -> &[Vec2] {
        &self.0
    }

    /// Each edge's start and end. The inside is on the left.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let corners = self.corners();
        let after = |index: usize| *corners.get(index + 1).unwrap_or(&corners[0]);
        corners.iter().enumerate().map(move |(index, &corner)| (corner, after(index)))
    }

    /// Whether nothing is left of it.
    pub fn is_empty(&self) -> bool {
        self.0.len() < 3
    }

    /// The least box around it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.0.iter().copied())
    }

    /// The polygon turned about the origin by the unit vector `heading`, then moved to `position`.
    pub(crate) fn placed(&self, position: Vec2, heading: Vec2) -> Self {
        let mut placed = self.clone();
        placed.0.iter_mut().for_each(|corner| *corner = position + heading.rotate(*corner));
        placed
    }

    /// Whether the point is inside, or no further than `slack` beyond any edge.
    pub fn contains(&self, point: Vec2, slack: f32) -> bool {
        self.edges().all(|(a, b)| {
            let inside = (b - a).perp_dot(point - a);
            inside >= 0.0 || inside >= -slack * a.distance(b)
        })
    }

    /// Whether the two overlap, or a corner of one is within `gap` of the other.
    pub(crate) fn touches(&self, other: &Self, gap: f32) -> bool {
        let has_corner_in = |a: &Self, b: &Self| a.0.iter().any(|&corner| b.contains(corner, gap));
        has_corner_in(self, other) || has_corner_in(other, self) || !self.within(other).is_empty()
    }

    /// Its area and its centroid.
    pub fn measure(&self) -> (f32, Vec2) {
        // Measuring from a corner keeps the precision far from the origin.
        let Some(&origin) = self.0.first() else { return (0.0, Vec2::ZERO) };
        let (mut doubled, mut moment) = (0.0, Vec2::ZERO);
        for pair in self.0[1..].windows(2) {
            let (a, b) = (pair[0] - origin, pair[1] - origin);
            doubled += a.perp_dot(b);
            moment += (a + b) * a.perp_dot(b);
        }
        if doubled > 0.0 {
            (doubled / 2.0, origin + moment / (3.0 * doubled))
        } else {
            (0.0, origin)
        }
    }

    /// The part on the left of the line through `from` along `direction`.
    #[inline]
    pub(crate) fn left_of(&self, from: Vec2, direction: Vec2) -> Self {
        let mut kept = SmallVec::new();
        let corners = self.corners();
        let Some(&first) = corners.first() else { return Self(kept) };
        let mut inside_a = direction.perp_dot(first - from);
        for (index, &a) in corners.iter().enumerate() {
            let b = *corners.get(index + 1).unwrap_or(&first);
            let inside_b = direction.perp_dot(b - from);
            if inside_a >= 0.0 {
                kept.push(a);
            }
            if inside_a * inside_b < 0.0 {
                kept.push(a + (b - a) * (inside_a / (inside_a - inside_b)));
            }
            inside_a = inside_b;
        }
        Self(kept)
    }

    /// [`Self::left_of`] in place, which costs next to nothing where the line misses it.
    #[inline]
    pub(crate) fn keep_left_of(&mut self, from: Vec2, direction: Vec2) {
        if !self.0.iter().all(|&corner| direction.perp_dot(corner - from) >= 0.0) {
            *self = self.left_of(from, direction);
        }
    }

    /// The part that is also in `other`.
    pub fn within(&self, other: &Self) -> Self {
        let mut part = self.clone();
        other.edges().for_each(|(a, b)| part.keep_left_of(a, b - a));
        part
    }

    /// The left and right end of the level edge at its top, if it has one.
    pub(super) fn top_edge(&self) -> Option<(Vec2, Vec2)> {
        let top = self.bounds().max.y;
        self.edges().find(|(a, b)| a.y == top && b.y == top).map(|(right, left)| (left, right))
    }

    /// The lowest and highest y at `x`, which must be within the polygon's width.
    pub(crate) fn span_at_x(&self, x: f32) -> (f32, f32) {
        self.span(x, |point| point)
    }

    /// The least and greatest x at `y`, which is first brought within the polygon's height.
    pub(crate) fn span_at_y(&self, y: f32) -> (f32, f32) {
        let Bounds { min, max } = self.bounds();
        self.span(y.max(min.y).min(max.y), |point| Vec2::new(point.y, point.x))
    }

    fn span(&self, x: f32, orient: impl Fn(Vec2) -> Vec2) -> (f32, f32) {
        let edges = self.edges().map(|(a, b)| (orient(a), orient(b)));
        edges
            .filter(|(a, b)| a.x != b.x && (x - a.x) * (x - b.x) <= 0.0)
            .map(|(a, b)| a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x)))
            .fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), y| (low.min(y), high.max(y)))
    }
}
