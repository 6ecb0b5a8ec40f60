//! `diskusage_report`: every quota of the user, in one table.

use crate::commands::Context;
use crate::commands::options::{Manual, Stop};
use crate::shell::files::Meter;

const MANUAL: Manual = Manual(
    "Usage: diskusage_report [OPTIONS]
Shows the space and the files that you and your projects have, against the quotas.

      --per_user, --all_users  not supported
",
);

pub fn diskusage_report(context: &mut Context) -> Result<(), Stop> {
    MANUAL.parse(&context.arguments)?;
    let (site, allowances) = (context.site(), context.cluster.allowances(&context.process.user));
    let row = |[description, space, files]: [&str; 3]| format!("{description:>39} {space:>20} {files:>18}");
    context.println(&row(["Description", "Space", "# of files"]));
    for allowance in allowances {
        let (area, quota) = (&site.about.storage[allowance.area], allowance.quota);
        if quota.bytes.allowance().or(quota.files.allowance()).is_some() {
            let kind = if allowance.is_group { "group" } else { "user" };
            let description = format!("{} ({kind} {})", area.mount(), allowance.holder);
            context.println(&row([
                &description,
                &ratio(quota.bytes, area.base(), "B"),
                &ratio(quota.files, 1000, ""),
            ]));
        }
    }
    Ok(())
}

/// Such as `  12GB/  50GB`: each is a whole number of at most four digits.
fn ratio(meter: Meter, base: u64, unit: &str) -> String {
    let scaled = |mut number: u64| {
        let mut prefixes = [" ", "K", "M", "G", "T", "P", "E"].into_iter();
        while number > 9999 {
            (number, _) = (number / base, prefixes.next());
        }
        format!("{number:>4}{}{unit}", prefixes.next().unwrap_or_default())
    };
    format!("{}/{}", scaled(meter.used), scaled(meter.allowance().unwrap_or(0)))
}
