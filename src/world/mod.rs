//! The simulation, files and processes together.
