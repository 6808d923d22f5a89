// Weakly compressible SPH: p = K (ρ/ρ₀ − 1), and never below zero.
//
// Density follows the continuity equation, with the diffusion of Molteni and Colagrossi (2009).
// Integrated alone it would drift at the free surface, so it is also drawn to the measured density.
//
// density.cl calls this, which touches no buffer.

#include "common/math.cl"

// The share of the gap between the two densities that closes while sound crosses one spacing.
#define DENSITY_BLEND 0.1f
// A bulk viscosity, which damps sound and nothing else (Sun et al. 2023).
#define ACOUSTIC_DAMPING 0.5f

// The pressure to apply, and the pressure to carry to the next step.
INLINE float2 weakly_compressible_pressure(const World* world, Coefficients fluid, Density own, float mass,
                                           float old_pressure, float density_rate, float pressure_differences) {
    float sound_speed = native_sqrt(fluid.stiffness / mass);
    float courant = sound_speed * world->dt;
    float integrated = old_pressure + fluid.stiffness * world->dt * density_rate
        + fluid.density_diffusion * courant * 2.0f * pressure_differences;
    float pressure = fmax(mix(integrated, fluid.stiffness * (own.value - 1.0f), DENSITY_BLEND * courant), 0.0f);
    float damping = pressure > 0.0f ? ACOUSTIC_DAMPING * mass * sound_speed * density_rate : 0.0f;
    return (float2)(fmax(pressure + damping, 0.0f), pressure);
}
