//! The families of sounds that a language is drawn from.

/// Sounds that go well together. Each list is separated by spaces, and `-` is no sound.
///
/// A word is a start, a vowel, perhaps more middles and vowels, then a middle and an ending.
pub struct Phonology {
    pub starts: &'static str,
    pub vowels: &'static str,
    pub middles: &'static str,
    pub endings: &'static str,
    /// What the English of the map calls a stream there.
    pub stream: &'static str,
}

/// In the order of [`LanguageFamily`](crate::world::config::LanguageFamily).
pub const PHONOLOGIES: [Phonology; 7] = [
    // Celtic.
    Phonology {
        starts: "- - b br c d dr g gl gw l m n p r t tr v",
        vowels: "a a e e i o ae y",
        middles: "l n r v d th ll nn rw nd rn lv dr rr ld",
        endings: "en yn on an eth ach or wyn ith oc el a ey",
        stream: "Brook",
    },
    // Norse.
    Phonology {
        starts: "- b br d f fj g gr h j k r s sk st sv t th v",
        vowels: "a a e i o o u ei au",
        middles: "l n r v m ld nd rn rv sk st lm ng rd",
        endings: "a en ar ik und al um ir e heim ey stad",
        stream: "Beck",
    },
    // Romance.
    Phonology {
        starts: "- - b c d f l m n p r s t v br tr",
        vowels: "a a e e i o o u",
        middles: "l r n v s d m ll nt rr lv rn nd ss br",
        endings: "a o ia ena ano ora ino era ona ez ella ento",
        stream: "Creek",
    },
    // Finnic.
    Phonology {
        starts: "- h j k l m n p r s t v",
        vowels: "a a e i i o u ai uo au",
        middles: "l m n r v k ll nn lm rv nt sk lk hv",
        endings: "a i o ala ari ola inen ava emi ua as",
        stream: "Brook",
    },
    // Polynesian.
    Phonology {
        starts: "- h k l m n p r t v w",
        vowels: "a a a e i o o u ai",
        middles: "h k l m n r t v ng p",
        endings: "a i u oa ani ea ari olo ua ele iki",
        stream: "Stream",
    },
    // Persian.
    Phonology {
        starts: "- - b d h j k kh m n q r s sh t z",
        vowels: "a a a e i i u",
        middles: "b d h l m r z sh rz hr nd rk lm sp",
        endings: "an ar ir un ah im ad esh ul at iya",
        stream: "Creek",
    },
    // Slavic.
    Phonology {
        starts: "- b d dr k kr l m n p r s sl t v vl z",
        vowels: "a e e i o o u",
        middles: "l m n r v z d sn rn st br zh lg dr",
        endings: "a ava ina ov ets ica en ar na ek osh ya",
        stream: "Run",
    },
];
