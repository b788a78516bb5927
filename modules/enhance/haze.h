// How hazy a picture is, and the haze's colour. docs/defog.md has the reasoning.
#pragma once

#include <array>
#include <vector>

namespace clumen {

/// A picture in some thousands of square cells, row after row, as values for display.
struct HazeCells {
    int columns = 0;
    int rows = 0;
    /// The least red, green and blue in each.
    std::array<std::vector<float>, 3> least;
    /// The mean luma of each.
    std::vector<float> luma;
};

/// A veil is the share of a pixel that is airlight: one less the transmission.
struct Haze {
    static constexpr std::array<double, 3> luma_weights{0.299, 0.587, 0.114};

    /// Red, green and blue.
    std::array<double, 3> airlight{1, 1, 1};
    /// From 0, for a clear picture, to 1.
    double certainty = 0;
    /// The bounds of the veil over the picture.
    double thinnest = 0;
    double thickest = 0;

    double airlight_luma() const;

    std::vector<double> numbers() const;
    static Haze from(const std::vector<double>& numbers);
};

/// The slope and offset that take a patch's darkest value to its veil, under an airlight of this luma.
std::array<double, 2> veil_line(double airlight);

Haze estimate_haze(const HazeCells& cells);

}  // namespace clumen
