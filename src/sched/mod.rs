//! The controller: admission, priority, limits, placement, backfill and preemption.
