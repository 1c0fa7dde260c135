// The reflectance of conductors, and of any surface under a thin film.
#pragma once

#include "math/wide.hpp"

namespace smear {

/// A complex index of refraction, n + ik, for each channel.
struct ComplexIndex8 {
    Rgb8 real;
    Rgb8 imaginary;
};

struct ThinFilm8 {
    /// The share of the surface that it covers. It is 0 where there is no film.
    Float8 weight = 0.0F;
    /// In nanometres.
    Float8 thickness = 0.0F;
    /// Like the index below it, this is relative to the medium that the light comes from.
    Float8 ior = 1.0F;
};

/// Fresnel's equations for unpolarised light.
Rgb8 conductor_reflectance(Float8 cosine, const ComplexIndex8& index);

/// Airy's formula for unpolarised light, integrated over the spectrum of each channel. It ignores the film's weight.
Rgb8 film_reflectance(Float8 cosine, const ThinFilm8& film, const ComplexIndex8& below);

/// The index of a conductor that has these colours head on and near its rim (Gulbrandsen 2014).
ComplexIndex8 index_of_colors(const Rgb8& head_on, const Rgb8& rim);

}  // namespace smear
