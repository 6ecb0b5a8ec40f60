//! The user's actions in order: rewind and save.
