use super::Distance;

/// What a search found: a [`Distance`] in steps, or a [`Cost`](super::Cost) where cells may have costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<D = Distance> {
    /// The length of a shortest path; zero when source and target are the same open cell.
    Found(D),
    /// There is no path.
    Unreachable,
    /// The source or the target is a wall.
    Blocked,
}

impl Answer {
    /// The number of steps on a shortest path, if there is one.
    #[inline]
    pub fn steps(self) -> Option<u32> {
        self.distance().map(Distance::steps)
    }
}

impl<D: Copy> Answer<D> {
    /// The length of a shortest path, if there is one.
    #[inline]
    pub const fn distance(self) -> Option<D> {
        match self {
            Self::Found(distance) => Some(distance),
            Self::Unreachable | Self::Blocked => None,
        }
    }

    /// The same answer, with its length in another form.
    #[inline(always)]
    pub fn map<T>(self, convert: impl FnOnce(D) -> T) -> Answer<T> {
        match self {
            Self::Found(distance) => Answer::Found(convert(distance)),
            Self::Unreachable => Answer::Unreachable,
            Self::Blocked => Answer::Blocked,
        }
    }

    /// The word for this answer in the `status` column.
    #[inline]
    pub const fn status(self) -> &'static str {
        match self {
            Self::Found(_) => "found",
            Self::Unreachable => "unreachable",
            Self::Blocked => "blocked",
        }
    }
}

impl<D> From<Option<D>> for Answer<D> {
    #[inline]
    fn from(distance: Option<D>) -> Self {
        distance.map_or(Self::Unreachable, Self::Found)
    }
}
