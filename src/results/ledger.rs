//! A run's ledger, as part of its report.

use serde_json::{Value, json};

use crate::scene::Scene;
use crate::sim::{Amount, Ledger, Party};

pub fn ledger_to_json(ledger: &Ledger, scene: &Scene) -> Value {
    let line = |((party, cause), amount): (&(Party, _), &Amount)| {
        let mut line = amount_to_json(*amount);
        line["party"] = party.name(scene).into();
        line["cause"] = format!("{cause:?}").to_lowercase().into();
        line
    };
    let (Amount { volume, momentum, angular_momentum, .. }, shares) =
        (ledger.unaccounted(), ledger.unaccounted_shares());
    json!({
        "lines": Vec::from_iter(ledger.lines.iter().map(line)),
        "change": amount_to_json(ledger.change),
        "unaccounted": {
            "volume": volume,
            "momentum": momentum.as_slice(),
            "angular_momentum": angular_momentum.as_slice(),
        },
        "unaccounted_shares": { "volume": shares[0], "momentum": shares[1], "angular_momentum": shares[2] },
        "energy_lost": ledger.energy_lost(),
    })
}

fn amount_to_json(Amount { volume, momentum, angular_momentum, energy }: Amount) -> Value {
    json!({
        "volume": volume,
        "momentum": momentum.as_slice(),
        "angular_momentum": angular_momentum.as_slice(),
        "energy": energy,
    })
}
