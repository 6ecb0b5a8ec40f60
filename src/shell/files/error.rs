//! Why a file operation failed, in the C library's words.

use std::fmt;

/// A failed file operation. It prints as `strerror` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileError {
    NotFound,
    PermissionDenied,
    NotPermitted,
    AlreadyExists,
    NotAFolder,
    IsAFolder,
    NotEmpty,
    TooManyLinks,
    NameTooLong,
    InvalidArgument,
    Busy,
    NoSpace,
    QuotaExceeded,
    CrossDevice,
    ArgumentsTooLong,
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotFound => "No such file or directory",
            Self::PermissionDenied => "Permission denied",
            Self::NotPermitted => "Operation not permitted",
            Self::AlreadyExists => "File exists",
            Self::NotAFolder => "Not a directory",
            Self::IsAFolder => "Is a directory",
            Self::NotEmpty => "Directory not empty",
            Self::TooManyLinks => "Too many levels of symbolic links",
            Self::NameTooLong => "File name too long",
            Self::InvalidArgument => "Invalid argument",
            Self::Busy => "Device or resource busy",
            Self::NoSpace => "No space left on device",
            Self::QuotaExceeded => "Disk quota exceeded",
            Self::CrossDevice => "Invalid cross-device link",
            Self::ArgumentsTooLong => "Argument list too long",
        })
    }
}

impl std::error::Error for FileError {}
