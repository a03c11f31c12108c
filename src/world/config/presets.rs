//! The configs that are built in.

/// Each preset's name and TOML text.
pub const PRESETS: [(&str, &str); 11] = [
    ("continent", include_str!("../../../configs/continent.toml")),
    ("island", include_str!("../../../configs/island.toml")),
    ("archipelago", include_str!("../../../configs/archipelago.toml")),
    ("alpine", include_str!("../../../configs/alpine.toml")),
    ("fjords", include_str!("../../../configs/fjords.toml")),
    ("desert-basin", include_str!("../../../configs/desert-basin.toml")),
    ("delta", include_str!("../../../configs/delta.toml")),
    ("fold-belt", include_str!("../../../configs/fold-belt.toml")),
    ("volcanic", include_str!("../../../configs/volcanic.toml")),
    ("canyons", include_str!("../../../configs/canyons.toml")),
    ("planet", include_str!("../../../configs/planet.toml")),
];
