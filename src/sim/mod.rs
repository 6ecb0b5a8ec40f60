//! The clock, its events and the background load around the controller.
